# The script that a team would write instead: it only counts.
import glob, sys
from junitparser import JUnitXml

passed = [case.is_passed for path in glob.glob(sys.argv[1] + "/*.xml") for suite in JUnitXml.fromfile(path) for case in suite]
print(len(passed), sum(passed))
