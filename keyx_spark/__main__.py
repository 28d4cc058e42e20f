"""`python -m keyx_spark` is the `keyx` command."""

import sys

from keyx_spark.cli.main import main

sys.exit(main())
