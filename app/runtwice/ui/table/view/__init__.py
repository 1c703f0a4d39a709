"""What the screen says, as plain values. No Qt."""
