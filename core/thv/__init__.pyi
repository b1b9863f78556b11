from .bif import bif_labels as bif_labels
from .curves import FLOOR as FLOOR
from .curves import GAMMAS as GAMMAS
from .curves import SIGMAS as SIGMAS
from .curves import WINDOWS as WINDOWS
from .curves import explain as explain
from .curves import thv_curve as thv_curve
from .curves import thv_curves as thv_curves
