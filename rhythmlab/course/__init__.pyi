from .feedback import check as check
from .feedback import solved as solved
from .showing import axes as axes
from .showing import play_or_simulated as play_or_simulated
from .showing import source as source
