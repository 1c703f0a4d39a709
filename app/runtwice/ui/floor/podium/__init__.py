"""The podium: every table of a room, its floor calls and its conflicts."""
