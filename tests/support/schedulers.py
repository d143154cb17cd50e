"""Stand-ins for crontab, systemctl and launchctl, which keep their state in files."""

_SCRIPTS = {
    "crontab": """
case $1 in
-l) [ -f "$0.table" ] || { echo "no crontab for dev" >&2; exit 1; }; cat "$0.table";;
-) cat > "$0.table";;
esac""",
    "systemctl": """
case $2 in
restart) echo on > "$0.on";;
stop) : > "$0.on";;
is-*) [ -s "$0.on" ];;
esac""",
    "launchctl": """
case $1 in
bootstrap) [ ! -s "$0.on" ] && echo on > "$0.on";;
bootout) : > "$0.on";;
print) [ -s "$0.on" ];;
esac""",
}


def stand_in(machine, name, first=""):
    """`first` is a line of shell that runs before the usual behaviour."""
    program = machine.root / "bin" / name
    program.parent.mkdir(exist_ok=True)
    program.write_text(f'#!/bin/sh\necho "$*" >> "$0.calls"\n{first}{_SCRIPTS[name]}\n')
    program.chmod(0o755)
    return program


def schedule(machine, *options, **how):
    stand_in(machine, "crontab")
    return machine.hippo("schedule", "install", "--scheduler", "cron", *options, **how).stdout
