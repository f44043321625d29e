"""What build.py runs. It uses only the standard library, and is not part of the wheel."""
