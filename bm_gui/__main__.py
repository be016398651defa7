import sys

from bm_gui.cli import main

sys.exit(main())
