"""The compiled inner loops of BIF labels and texture curves. Importing one imports Numba.

Numba's cache watches only a function's own file. After editing code that a kernel calls from
another file, such as `bif.strongest_class`, delete this folder's `__pycache__`.
"""
