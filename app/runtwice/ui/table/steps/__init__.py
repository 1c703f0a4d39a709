"""What the dealer is asked at each step, and what each answer does. A key and a tap share one `Choice`."""
