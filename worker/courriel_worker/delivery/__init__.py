"""Getting claimed mail through a transport, and deciding what each reply costs and whom."""
