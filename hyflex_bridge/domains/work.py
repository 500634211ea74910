"""The type of a twin's counts of work. Each domain's own ``work`` says what it counts."""

import numpy as np
from numpy.typing import NDArray

Work = NDArray[np.int64]
