from xml.etree import ElementTree

from contracts import faulty
from support.machine import BIN


def test_each_fault_fails_the_test_that_is_meant_for_it(machine, tmp_path):
    suites = {name: suite for name, suite in vars(faulty).items() if name.startswith("Test")}
    chosen = [f"{faulty.__file__}::{name}::{suite.fails}" for name, suite in suites.items()]
    report = tmp_path / "report.xml"
    options = [f"--junitxml={report}", f"--basetemp={tmp_path / 'run'}", "--tb=line"]
    machine.run(BIN / "pytest", "-p", "no:cacheprovider", *options, *chosen, code=1)
    noticed = {
        case.get("classname").rpartition(".")[2]
        for case in ElementTree.parse(report).iter("testcase")
        for failure in case.iter("failure")
        if failure.get("message").startswith("AssertionError")
    }
    assert noticed == set(suites)
