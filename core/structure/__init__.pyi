from .analysis import analyse as analyse
from .result import Structure as Structure
