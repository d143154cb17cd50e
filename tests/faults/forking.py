"""Runs hippo in forks of a process that has imported it, which spares each run its start-up."""

import gc
import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from subprocess import CompletedProcess

from hippo_cli.root import run
from hippo_core.redaction import redact
from support.machine import Machine


def warm_up():
    gc.disable()
    redact("Compiles the rules: password=Tr0ub4dor&3xyz")


class ForkingMachine(Machine):
    def hippo(self, *args, code=0, stdin="", watch=None):
        """`watch` runs in the child first. It gets a function that adds to the result's `told`."""
        arguments = [str(argument) for argument in args]

        def main(tell):
            if watch:
                watch(tell)
            known = set(sys.modules)
            code = run(arguments)
            tell({name for name in sys.modules if name not in known})
            return code

        result = self._fork(main, stdin)
        if result.told and isinstance(result.told[-1], set):
            # What one run had to import, the next finds ready.
            for name in sorted(result.told.pop()):
                with suppress(ImportError):
                    import_module(name)
        assert code in (None, result.returncode), f"{args}\n{result.stdout}\n{result.stderr}"
        return result

    def call(self, function):
        """Keeps SQLite's locks and tantivy's threads out of the process that forks."""
        result = self._fork(lambda tell: tell(function(self)), "")
        assert result.returncode == 0, result.stderr
        return result.told[0]

    def _fork(self, main, stdin):
        given, out, errors, told = (os.pipe() for _ in range(4))
        os.write(given[1], stdin.encode())
        os.close(given[1])
        if not (child := os.fork()):
            for number, end in enumerate((given[0], out[1], errors[1])):
                os.dup2(end, number)
            self._be_child(main, told[1])
        for end in (given[0], out[1], errors[1], told[1]):
            os.close(end)
        values = []
        with open(told[0], "rb") as pipe:
            while pipe.peek(1):
                values.append(pickle.load(pipe))
        with open(out[0]) as printed, open(errors[0]) as complained:
            texts = printed.read(), complained.read()
        result = CompletedProcess((), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), *texts)
        result.told = values
        return result

    def _be_child(self, main, pipe):
        code = 70
        try:
            sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
            sys.stderr = os.fdopen(2, "w", buffering=1)
            sys.dont_write_bytecode = True
            os.environ.clear()
            os.environ.update(self.env)
            os.chdir(self.project)
            os.fsync = lambda _: None  # Only a power cut would tell the difference.
            code = main(lambda value: os.write(pipe, pickle.dumps(value)) and None) or 0
            sys.stdout.flush()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(code)
