"""The numbers game in the classroom."""
