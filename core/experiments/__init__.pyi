from .measuring import measure as measure
from .summary import Summary as Summary
from .summary import summarise as summarise
