"""An agent for `golfgym compare "exec:python3 examples/exec_agent.py"`.

It plays the card that uncovers a neighbour of its own rank, and draws only when it must.
"""

import json
import sys

DRAW = 7

for line in sys.stdin:
    request = json.loads(line)
    slots = request["observation"]
    exposed, under = slots[0:7], slots[7:14]
    plays = [action for action in request["legal"] if action != DRAW]
    goes_on = [c for c in plays if under[c] and abs(under[c] - exposed[c]) == 1]
    action = (goes_on or plays or [DRAW])[0]
    # No more requests come until the last of a batch is answered, so that one must be flushed.
    print(json.dumps({"id": request["id"], "action": action}), flush=request["more"] == 0)
