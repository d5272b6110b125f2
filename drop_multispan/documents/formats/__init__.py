"""One reader for each kind of file. Each gives the blocks of `blocks.py`."""
