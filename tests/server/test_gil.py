"""Long work runs with a short switch interval, and other work with the usual one."""

import sys
import time

from numdeck_service.api.budgets import LIGHT_SECONDS, CallBudget
from numdeck_service.server.admission.gil import USUAL_SECONDS
from numdeck_service.server.admission.heavy import HeavyQueue
from numdeck_service.server.admission.light import ThreadQueue


def test_heavy_work_shares_the_gil():
    queue = HeavyQueue(1, 0)
    during = queue.run_on_thread(sys.getswitchinterval, 0, CallBudget(60), lambda _: True)
    queue.close()
    assert during < sys.getswitchinterval() == USUAL_SECONDS


def test_light_work_shares_it_once_calls_have_been_long():
    def long_work():
        time.sleep(LIGHT_SECONDS)
        return sys.getswitchinterval()

    queue = ThreadQueue(60)
    during = [queue.run(long_work, CallBudget(60)) for _ in range(8)]
    assert during[-1] < during[0] == sys.getswitchinterval()
