"""Generated pictures of known elements, and the training of the network that sizes them.

The ranges that these modules draw from are wide guesses at what instruments show. None is fitted.
"""
