"""A timer of the user's own systemd."""

import os
from pathlib import Path

from hippo_schedule.records import Job
from hippo_schedule.schedulers.base import Scheduler, are_written, write

# systemd refuses a program whose path holds a quote, but takes any argument.
_SERVICE = """\
[Unit]
Description=hippo's scheduled work

[Service]
Type=oneshot
Environment={home}
ExecStart=/bin/sh -c 'exec "$$0" "$$@"' {command}
Nice=10
StandardOutput=null
"""
# Spans, not calendar times, so that setting the clock does not move the next run.
_TIMER = """\
[Unit]
Description=Start hippo's scheduled work

[Timer]
OnActiveSec=1min
OnUnitActiveSec={minutes}min

[Install]
WantedBy=timers.target
"""


class Systemd(Scheduler):
    program = "systemctl"
    advice = "It runs while you are logged in; `loginctl enable-linger` keeps it running after."

    @property
    def place(self) -> str:
        return str(self._unit("timer"))

    def usable(self) -> bool:
        # Containers and WSL often have the program, and no manager behind it.
        return self.succeeds("--user", "show-environment")

    def holds(self, job: Job) -> bool:
        return are_written(self._files(job)) and all(
            self.succeeds("--user", question, f"{self.name}.timer")
            for question in ("is-enabled", "is-active")
        )

    def install(self, job: Job) -> None:
        write(self._files(job))
        self.call("--user", "daemon-reload")
        self.call("--user", "enable", f"{self.name}.timer")
        self.call("--user", "restart", f"{self.name}.timer")

    def uninstall(self) -> bool:
        timer = self._unit("timer")
        link = timer.parent / "timers.target.wants" / timer.name
        files = [file for file in (link, timer, self._unit("service")) if os.path.lexists(file)]
        if not files:
            return False
        # Without a manager, nothing is running and the files are all there is to remove.
        self.succeeds("--user", "stop", timer.name, f"{self.name}.service")
        for file in files:
            file.unlink()
        self.succeeds("--user", "daemon-reload")
        return True

    def _unit(self, kind: str) -> Path:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return config / "systemd/user" / f"{self.name}.{kind}"

    def _files(self, job: Job) -> dict[Path, bytes]:
        # `$` starts a variable in a command line, and is plain in Environment=.
        command = " ".join(_quoted(part).replace("$", "$$") for part in self.command(job))
        service = _SERVICE.format(home=_quoted(f"HIPPO_HOME={self.home}"), command=command)
        timer = _TIMER.format(minutes=job.minutes)
        return {self._unit("service"): service.encode(), self._unit("timer"): timer.encode()}


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
