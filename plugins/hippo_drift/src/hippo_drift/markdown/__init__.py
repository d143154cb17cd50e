"""What a note says of the code as it is today."""
