"""`keyx evaluate` for spark-submit. It takes the same arguments."""

import sys

from keyx_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
