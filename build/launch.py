"""Where both frozen programs start."""

import sys

from app.cli.main import main

sys.exit(main())
