"""What an operator reads and does, for the command line and the admin view alike.

Nothing here returns a subject, a body or a payload.
"""
