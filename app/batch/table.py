"""Records as a table for a terminal: in full for one image, and a line each for many."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import IO

from texture_scale.experiments import prose
from texture_scale.experiments.rows import Record, flatten
from texture_scale.experiments.summary import Summary
from texture_scale_app.batch.wording import COLUMNS, left_out, plane_words
from texture_scale_app.terminal import aligned, inert
from texture_scale_app.wording import details

_WIDEST_NAME, _INTERVAL_WIDTH, _LINE_WIDTH = 60, 18, 88


class TableWriter:
    def __init__(self, stream: IO[str], command: str, names: Iterable[str]) -> None:
        self._stream, self._command = stream, command
        self._widths = {"File": min(_WIDEST_NAME, max(4, *map(len, names))), "Page": 4}
        for column in COLUMNS[command]:
            self._widths |= {column.heading: column.width} if column.width else {}
            self._widths |= {column.hint_heading: _INTERVAL_WIDTH} if column.hint_heading else {}
        self._widths["Notes"] = 0
        self._warnings: dict[str, str] = {}
        self._first: Record = {}
        self._count = 0

    def add(self, record: Record) -> None:
        self._count += 1
        if self._count == 1:
            self._first = record
            return
        if self._count == 2:
            self._cells(self._widths)
            self._row(self._first)
        self._row(record)

    def finish(self, summary: Summary | None) -> None:
        if self._count == 1:
            self._in_full(self._first)
            return
        for code, message in self._warnings.items():
            self._stream.write(paragraph(f"{code}: {message}"))
        if summary and (summary.design.control is not None or _has_means(summary)):
            self._stream.writelines(_means(summary))
            self._stream.writelines(map(paragraph, verdicts(summary)))

    def _in_full(self, record: Record) -> None:
        plane = plane_words(flatten(self._command, record))
        self._line(record["file"] + (f" ({plane})" if plane else ""))
        if "error" in record:
            self._line(f"  Error: {record['error']['message']}")
            return
        lines = details(self._command, record)
        indent = " " * (max(map(len, lines)) + 4)
        for heading, text in lines.items():
            first = f"  {heading}".ljust(len(indent))
            for line in textwrap.wrap(
                text, _LINE_WIDTH, initial_indent=first, subsequent_indent=indent
            ):
                self._line(line)
        for warning in record["warnings"]:
            self._stream.write(paragraph(f"Warning: {warning['message']}"))

    def _row(self, record: Record) -> None:
        row = flatten(self._command, record)
        texts, notes = [record["file"], str(record["page"] or "")], [plane_words(row)]
        if "error" in record:
            self._cells([*texts, " ".join(filter(None, [*notes, f"Error: {row['error']}"]))])
            return
        for column in COLUMNS[self._command]:
            cell = column.cell(row)
            if column.width:
                texts += [cell.text or "–", *[cell.hint] * bool(column.hint_heading)]
            elif cell.text:
                notes.append(f"{column.heading.lower()} {cell.text}")
        codes = {warning["code"]: warning["message"] for warning in record["warnings"]}
        self._warnings = codes | self._warnings
        self._cells([*texts, "; ".join(filter(None, [*notes, left_out(row), *codes]))])

    def _cells(self, cells: Iterable[str]) -> None:
        self._line("  ".join(map(str.ljust, cells, self._widths.values())).rstrip())

    def _line(self, text: str) -> None:
        self._stream.write(inert(text) + "\n")


def verdicts(summary: Summary) -> list[str]:
    """The leading measure's comparisons in words, any that need a warning, and the doubts."""
    design, said = summary.design, []
    for finding in summary.findings:
        leads = finding.quantity.measure == summary.findings[0].quantity.measure
        if leads or any(prose.reservation(design, finding, mean) for mean in finding.groups):
            said += prose.sentences(design, finding)
        said += prose.doubts(design, finding)
    return said + summary.notes


def paragraph(text: str) -> str:
    return "\n" + textwrap.fill(inert(text), _LINE_WIDTH) + "\n"


def _has_means(summary: Summary) -> bool:
    """Whether the summary says more than the rows did."""
    means = [(f.channel, mean.group) for f in summary.findings for mean in f.groups]
    return summary.design.rows > len(set(means))


def _means(summary: Summary) -> Iterator[str]:
    design = summary.design
    yield paragraph(f"Means, with 95% confidence intervals. Each {design.sample} counts once.")
    changes = ["Change", "95% interval", ""] if design.control is not None else [""] * 3
    table = [["Measure", "Group", "n", "Mean", "95% interval", *changes]]
    for finding in summary.findings:
        for mean in finding.groups:
            title = finding.title if mean is finding.groups[0] else ""
            figures = *prose.mean_texts(finding.quantity, mean), *prose.change_texts(mean.ratio)
            table.append([title, design.names[mean.group], str(len(mean.values)), *figures])
    yield aligned(table) + "\n"
