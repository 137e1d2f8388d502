"""A stdout callback that prints one JSON event a line. events.go reads them."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from ansible.plugins.callback import CallbackBase

RECORD_SEPARATOR = "\x1e"
# The second is that of ansible-core 2.22.
MASKS = ("VALUE_SPECIFIED_IN_NO_LOG_PARAMETER", "$REDACTED$")
BLOCK_PARTS = ("block", "rescue", "always")


def plain(value: Any) -> Any:
    """Return a value as JSON can hold it, without Ansible's bookkeeping."""
    if isinstance(value, Mapping):
        return {str(k): plain(v) for k, v in value.items() if not str(k).startswith("_ansible_")}
    if isinstance(value, list | tuple | set):
        return [plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, str | int) or isinstance(value, float) and math.isfinite(value):
        return value
    # Printing a vaulted value would decrypt it.
    return "(vaulted)" if type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString") else str(value)


def masked_options(value: Any, name: str = "") -> Iterator[str]:
    """Name the options that a module treats as secret, which its documentation does not tell."""
    if isinstance(value, Mapping):
        for key, member in value.items():
            yield from masked_options(member, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from masked_options(item, name)
    elif value in MASKS:
        yield name


def items_of(task: Any, result: Any) -> list[Any]:
    """Return the results of a loop's items. A module may have "results" of its own."""
    items = result.get("results", []) if task.loop or task.loop_with else []
    return [item for item in items if isinstance(item, Mapping)]


def has_rescue(task: Any) -> bool:
    """Tell whether a block around a task rescues it. Copies of a block lose their tasks, but keep what was written."""
    below: list[int] = []
    while task is not None:
        written = getattr(task, "_ds", None)
        if isinstance(written, Mapping) and written.get("rescue"):
            # An alias can put one task in several parts.
            parts = {part for part in BLOCK_PARTS if any(id(entry) in below for entry in written.get(part) or [])}
            if "block" in parts or not parts:
                return True
        below.append(id(written))
        task = task._parent
    return False


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "ansible_mcp_events"

    play = ""

    def emit(self, kind: str, **fields: Any) -> None:
        event = json.dumps({"kind": kind, "play": self.play, **fields}, ensure_ascii=False)
        # Display would copy results, secrets and all, to Ansible's log file.
        sys.stdout.buffer.write(f"\n{RECORD_SEPARATOR}{event}\n".encode(errors="replace"))
        sys.stdout.buffer.flush()

    def emit_task(self, kind: str, task: Any, **fields: Any) -> None:
        role = task._role.get_name() if task._role else ""
        self.emit(kind, task=task.name or task.action, module=task.action, role=role, path=task.get_path(), **fields)

    def emit_result(self, kind: str, outcome: Any, ignored: bool = False) -> None:
        # These attributes became public in ansible-core 2.19.
        host, task, result = (
            getattr(outcome, name if hasattr(outcome, name) else f"_{name}") for name in ("host", "task", "result")
        )
        parts = [result, *items_of(task, result)]
        diffs = [
            self._get_diff(part["diff"]) for part in parts if task.diff and part.get("diff") and part.get("changed")
        ]
        shown = plain(result)
        for part in shown, *items_of(task, shown):
            part.pop("invocation", None)
        self.emit_task(
            kind,
            task,
            host=host.get_name(),
            ignored=bool(ignored or kind == "unreachable" and task.ignore_unreachable),
            unguarded=kind == "failed" and not has_rescue(task),
            changed=bool(result.get("changed")),
            secret_options=list(masked_options(result.get("invocation"))),
            diff="".join(diffs),
            result=shown,
        )

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.play = play.get_name()
        self.emit("play")

    def v2_playbook_on_no_hosts_matched(self) -> None:
        self.emit("no_hosts")

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self.emit_task("task", task)

    def v2_playbook_on_handler_task_start(self, task: Any) -> None:
        self.emit_task("task", task)

    def v2_runner_on_ok(self, result: Any) -> None:
        self.emit_result("ok", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.emit_result("failed", result, ignore_errors)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self.emit_result("skipped", result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.emit_result("unreachable", result)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self.emit("recap", recap={host: stats.summarize(host) for host in sorted(stats.processed)})
