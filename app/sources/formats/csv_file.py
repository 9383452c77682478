"""Delimited text. A large file stays on disk, and a day's rows are fetched by their offsets."""

import codecs
import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from app.sources.errors import CutOffError, EmptyError, ReadError, TooBigError, check_size
from app.sources.formats.encoding import encoding_of
from app.sources.formats.sheets import BATCH_ROWS, HEAD_ROWS, SMALL_FILE, Grid, Row, Sheet, fetch
from app.sources.shared_open import open_shared, read_shared
from app.sources.tables.cells import is_number, is_total

if TYPE_CHECKING:
    from _csv import Reader

LARGEST_FILE = 2 << 30
LARGEST_UTF16_FILE = 512 << 20
LONGEST_LINE = 100_000
_CHUNK = 1 << 16
_FOOTER = re.compile(
    r"\W*([^\W\d]+:?\s|$|\d+ (rows?|records?|lines?)|(end|eof)\W*$)", re.IGNORECASE
)
_WEB_PAGE = re.compile(
    r"\s*(<(!doctype|\?xml|html|head|meta|style|body|div|table)\b|mime-version:)"
)
_LINE_BREAK = re.compile(r"\r\n?|\n")


def open_text(path: Path, score: Callable[[Row], int]) -> Sheet:
    size = check_size(path, LARGEST_FILE)
    if size > SMALL_FILE:
        return TextSheet(path, None, score)
    sheet = TextSheet(path, read_shared(path), score)
    rows = list(chain.from_iterable(sheet.batches()))
    # The last row is the end marker that `_lines` adds.
    return Grid(rows[:-1], delimiter=sheet.delimiter)


class TextSheet:
    """Reads from `content` if it is given, and otherwise from the file each time."""

    name = ""
    keyed = False

    def __init__(self, path: Path, content: bytes | None, score: Callable[[Row], int]) -> None:
        self._path = path
        self._content = content
        self.offsets: array[int] | None = None
        with self._open() as file:
            self._encoding = encoding_of(file)
            if self._encoding == "utf_16":
                check_size(path, LARGEST_UTF16_FILE)
                self._content, self._encoding = _as_utf8(file, self._encoding), "utf_8"
        with self._open() as file:
            self._start = 3 if file.read(3) == codecs.BOM_UTF8 else 0
            file.seek(self._start)
            start = file.read(_CHUNK if content is None else _CHUNK // 8)
        lines = [line.decode(self._encoding, "replace") for line in start.splitlines()[:HEAD_ROWS]]
        if len(start) < _CHUNK // 8 and not start.strip():
            raise EmptyError
        if start.strip(b"\0") and "\0" in lines[0]:
            remedy = "Export it again, or save it as UTF-8."
            raise ReadError("is damaged, or is UTF-16 with no byte order mark", remedy)
        if _WEB_PAGE.match("".join(lines[:5]).lower()):
            remedy = "Export it as CSV, or open it in Excel and save it as .xlsx."
            raise ReadError("is a web page or XML, whatever its name says", remedy)
        self.delimiter = _delimiter(lines, score)
        self.weight = len(self._content or b"") // 50
        self.head: Sequence[Row] = [] if content is not None else list(self._reader(lines))

    def batches(self) -> Iterator[Sequence[Row]]:
        """Also records where each row starts.

        The csv module reports no positions, and a quoted cell can span lines. So `_lines` notes
        where each line ends, and a row ends where its last line does.
        """
        offsets = self.offsets = array("I", [self._start])
        ends: list[int] = []
        reader = self._reader(chain.from_iterable(self._lines(ends)))
        last_rows: list[Row] = []
        lines_read = 0
        try:
            while rows := list(islice(reader, BATCH_ROWS)):
                used, lines_read = reader.line_num - lines_read, reader.line_num
                if used == len(rows):
                    offsets.fromlist(ends[:used])
                else:
                    spans = accumulate(self._line_counts(rows, len(offsets)))
                    offsets.fromlist([ends[n - 1] for n in spans if n <= len(ends)])
                del ends[:used]
                last_rows = [*last_rows, *rows[-20:]][-20:]
                yield rows
        except csv.Error:
            raise self._unclosed(f"after row {len(offsets) - 1}") from None
        quote_left_open = bool(last_rows.pop())
        if quote_left_open or (not self._has_last_line_end and _is_cut_off(last_rows)):
            raise CutOffError

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        assert self.offsets
        with self._open() as file:
            found = fetch(file, self.offsets, rows)
            return list(self._reader(map(bytes.decode, found, repeat(self._encoding))))

    def _open(self) -> BinaryIO:
        return open_shared(self._path) if self._content is None else io.BytesIO(self._content)

    def _reader(self, lines: Iterable[str]) -> "Reader":
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)

    def _lines(self, ends: list[int]) -> Iterator[list[str]]:
        """Lines with their ends, a chunk at a time. Adds the offset after each to `ends`."""
        position, rest = self._start, b""
        self._has_last_line_end = True
        with self._open() as file:
            file.seek(position)
            while (chunk := file.read(_CHUNK)) or rest:
                lines = (rest + chunk).splitlines(keepends=True)
                if len(lines[0]) > LONGEST_LINE:
                    raise TooBigError(f"a line is over {LONGEST_LINE:,} characters")
                rest = lines.pop() if len(chunk) == _CHUNK else b""
                if lines:
                    ends += islice(accumulate(map(len, lines), initial=position), 1, None)
                    position = ends[-1]
                    self._has_last_line_end = lines[-1].endswith((b"\n", b"\r", b"\x1a"))
                    if lines[-1].endswith(b"\0\0\0\0"):
                        # Windows gives a copy its full length first, so its unwritten end is zeros.
                        raise CutOffError
                    yield list(map(bytes.decode, lines, repeat(self._encoding)))
        # An end marker: it comes back as an empty row, unless a quoted cell is still open.
        ends.append(position)
        yield [""]

    def _line_counts(self, rows: Sequence[Row], first: int) -> Iterator[int]:
        """How many lines each row takes.

        A stray quotation mark makes one cell of the rows after it. Such a cell is told from a
        description of several lines by holding a whole row's delimiters, and a number.
        """
        width = Counter(map(len, rows)).most_common(1)[0][0]
        for number, row in enumerate(rows, first):
            breaks = len(_LINE_BREAK.findall(",".join(row)))
            # The first row may be a title of several lines, with a date such as "Wed, Mar 4, 2026".
            if (
                breaks
                and number > 1
                and any(
                    _LINE_BREAK.search(cell)
                    and cell.count(self.delimiter) >= max(width - 1, 2)
                    and any(map(is_number, re.split(f"[\r\n{self.delimiter}]", cell)))
                    for cell in row
                )
            ):
                raise self._unclosed(f"in row {number}")
            yield breaks + 1

    @staticmethod
    def _unclosed(where: str) -> ReadError:
        return ReadError(f"has a quotation mark {where} that is not closed", "Correct that row.")


def _as_utf8(file: BinaryIO, encoding: str) -> bytes:
    file.seek(0)
    recoded = io.BytesIO()
    for part in codecs.iterdecode(iter(lambda: file.read(_CHUNK), b""), encoding):
        recoded.write(part.encode())
    return recoded.getvalue()


def _delimiter(lines: list[str], score: Callable[[Row], int]) -> str:
    """The one that yields known headers or, failing that, gives most lines the same width."""
    start = "".join(lines)
    marks = [mark for mark in "\t;|," if mark in start] or [","]
    if len(marks) == 1:
        return marks[0]
    for line in lines:
        scores = {mark: score(next(csv.reader([line], delimiter=mark))) for mark in marks}
        if max(scores.values()) > 1:
            return max(scores, key=scores.__getitem__)

    def lines_of_one_width(mark: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=mark) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(marks, key=lines_of_one_width)


def _is_cut_off(rows: list[Row]) -> bool:
    """Whether the last row, which has no line end, is the start of a row and not a footer."""
    *others, last = rows
    widths = [len(row) for row in others if len(row) > 2]
    if 2 * len(widths) <= sum(map(bool, others)) or not 0 < len(last) < min(widths):
        return False
    if any(map(is_total, last)) or "=" in last[0]:
        return False
    return len(last) > 2 or not _FOOTER.match(last[0])
