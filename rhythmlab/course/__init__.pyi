from .class_board.panel import board as board
from .feedback import check as check
from .feedback import solved as solved
from .hand_ins.panel import hand_in as hand_in
from .showing import axes as axes
from .showing import chart_files as chart_files
from .showing import play_or_simulated as play_or_simulated
from .showing import source as source
