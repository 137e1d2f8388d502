"""Imports Ansible once, then forks a fresh copy of itself for each run. worker.go is the other end.

Descriptor 3 brings three descriptors a run: a channel, stdout and stderr. On the channel the copy writes its
process id, reads a line of JSON, and writes its exit code. The worker ends when the server closes descriptor 3.
"""

import atexit
import contextlib
import functools
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path

PROGRAMS = {"ansible": "adhoc", "ansible-doc": "doc", "ansible-inventory": "inventory"}
PLUGINS = {
    "action": ["normal"],
    "callback": ["default", "junit", "minimal", "oneline", "tree"],
    "connection": ["local", "ssh"],
    "inventory": ["auto", "host_list", "ini", "script", "toml", "yaml"],
    "shell": ["sh"],
    "strategy": ["linear"],
}


def warm_up() -> None:
    """Do ahead what every run would do. Beyond the imports of the programs, all of it is optional."""
    for program in PROGRAMS.values():
        importlib.import_module(f"ansible.cli.{program}")
    with contextlib.suppress(ImportError, KeyError, OSError):
        for kind, names in PLUGINS.items():
            for name in names:
                importlib.import_module(f"ansible.plugins.{kind}.{name}")
        # Parsing ansible-core's table of redirections takes a fifth of a short run.
        finder = vars(sys.modules["ansible.utils.collection_loader._collection_finder"])
        parse = finder["_meta_yml_to_dict"] = functools.cache(finder["_meta_yml_to_dict"])
        table = Path(sys.modules["ansible"].__path__[0], "config", "ansible_builtin_runtime.yml")
        parse(table.read_bytes(), ("ansible.builtin", "runtime.yml"))
    gc.freeze()


def share_payloads(source: Path, destination: Path) -> None:
    """Spare later runs the packing of ansible-core's own modules. A payload is code; it holds no arguments."""
    # Before 2.19, the module of a role's library is packed under the same name as one of ansible-core's own.
    if sys.modules["ansible.release"].__version__.startswith(("2.17.", "2.18.")):
        return
    destination.mkdir(exist_ok=True)
    for payload in source.glob("ansible.modules.*"):
        if not payload.name.endswith(("-part", ".lock")):
            with contextlib.suppress(OSError):
                os.link(payload, destination / payload.name)


def run(program: str, args: list[str]) -> int:
    sys.argv = [program, *args]
    try:
        importlib.import_module(f"ansible.cli.{PROGRAMS[os.path.basename(program)]}").main()
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
            return 1
        return int(ending.code or 0)
    return 0


def serve(channel: socket.socket, payloads: Path) -> None:
    os.register_at_fork(after_in_child=channel.close)
    channel.sendall(b"%d\n" % os.getpid())
    with channel.makefile("rb") as reader:
        request = json.loads(reader.readline())
    scratch = Path(request["scratch"])
    vars(sys.modules["ansible.constants"])["DEFAULT_LOCAL_TMP"] = str(scratch)
    try:
        share_payloads(payloads, scratch / "ansiballz_cache")
        code = run(request["program"], request["args"])
        share_payloads(scratch / "ansiballz_cache", payloads)
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # The server does this too, unless it was killed.
        shutil.rmtree(scratch, ignore_errors=True)
    channel.sendall(b"%d\n" % code)


def become_run(descriptors: list[int], payloads: Path) -> None:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        channel, stdout, stderr = descriptors
        for given, standard in (stdout, 1), (stderr, 2):
            os.dup2(given, standard)
            os.close(given)
        os.set_inheritable(channel, False)
        serve(socket.socket(fileno=channel), payloads)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def main() -> None:
    control, payloads = socket.socket(fileno=3), Path(sys.argv.pop())
    warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        if os.fork() == 0:
            control.close()
            become_run(descriptors, payloads)
        for descriptor in descriptors:
            os.close(descriptor)


main()
