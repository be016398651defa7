"""TSPLIB files of symmetric tours. Distances follow the library's definitions to the last rounding."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import Floats
from bm_gui.files.text import Source, number, whole, words_by_line
from bm_gui.problems.salesman import CITIES, MAX_CITIES, Salesman, SalesmanRecipe

KEYWORD = re.compile(r"([A-Za-z_]+)\s*[:：]?\s*(.*)")
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
TYPES = ("EUC_2D", "CEIL_2D", "ATT", "GEO", "EXPLICIT")
GEO_PI, EARTH_RADIUS = 3.141592, 6378.388

# In a symmetric matrix, one triangle by columns is the other by rows.
TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


@dataclass
class Section:
    """A stream of numbers, whatever the line breaks, with the line of each."""

    name: str
    line: int
    words: list[tuple[str, int]] = field(default_factory=list)

    def numbers(self, count: int) -> Floats:
        values = [number(word, line) for word, line in self.words]
        if len(values) != count:
            raise InputError(
                "Line {line}: {section} has {found:,} numbers, but the DIMENSION needs {count:,}.",
                line=self.words[min(count, len(values) - 1)][1] if values else self.line,
                section=self.name,
                found=len(values),
                count=count,
            )
        return np.array(values)

    def points(self, cities: int) -> Floats:
        rows = self.numbers(3 * cities).reshape(cities, 3)
        base = 0 if rows[:, 0].min() == 0 else 1
        order: list[int] = []
        for word, line in self.words[::3]:
            if (city := whole(word, line, base, cities - 1 + base)) in order:
                raise InputError("Line {line}: city {city} is listed twice.", line=line, city=city)
            order.append(city)
        return rows[np.argsort(order), 1:]


def read(source: Source) -> Salesman:
    keys, sections = _parts(source)
    for key in ("DIMENSION", "EDGE_WEIGHT_TYPE"):
        if key not in keys:
            raise _missing(key)
    cities, kind = int(keys["DIMENSION"]), keys["EDGE_WEIGHT_TYPE"]
    needed = "EDGE_WEIGHT_SECTION" if kind == "EXPLICIT" else "NODE_COORD_SECTION"
    if needed not in sections:
        raise _missing(needed)
    if kind == "EXPLICIT":
        distances = _explicit(sections[needed], keys.get("EDGE_WEIGHT_FORMAT"), cities)
    else:
        distances = _distances(kind, sections[needed].points(cities))
    coordinates = None
    if "DISPLAY_DATA_SECTION" in sections:
        coordinates = sections["DISPLAY_DATA_SECTION"].points(cities)
    elif "NODE_COORD_SECTION" in sections:
        points = sections["NODE_COORD_SECTION"].points(cities)
        coordinates = _degrees(points)[:, ::-1] if kind == "GEO" else points
    recipe = SalesmanRecipe(
        cities=cities,
        distances=tuple(map(tuple, distances.tolist())),
        coordinates=None if coordinates is None else tuple((x, 0.0 - y) for x, y in coordinates.tolist()),
    )
    reading = Message(
        "Read as a TSPLIB problem of {cities} cities with {kind} distances. The tour's length is minimised.",
        cities=cities,
        kind=kind,
    )
    return replace(recipe.build(), reading=reading)


def _parts(source: Source) -> tuple[dict[str, str], dict[str, Section]]:
    keys: dict[str, str] = {}
    sections: dict[str, Section] = {}
    section = None
    for line, words in words_by_line(source):
        match = KEYWORD.fullmatch(" ".join(words))
        if match and match[1].upper() not in ("NAN", "INF"):
            key, words, section = match[1].upper(), match[2].split(), None
            if key == "EOF":
                break
            if key.endswith("_SECTION"):
                if key not in SECTIONS:
                    raise _unsupported(line, key, SECTIONS)
                section = sections[key] = Section(key, line)
            elif words:
                keys[key] = _checked(key, words[0].upper(), line)
        if section is not None and len(section.words) <= MAX_CITIES**2:
            section.words += [(word, line) for word in words]
    return keys, sections


def _checked(key: str, value: str, line: int) -> str:
    if key == "DIMENSION":
        return str(CITIES.checked(whole(value, line)))
    allowed = {
        "TYPE": ("TSP",),
        "EDGE_WEIGHT_TYPE": TYPES,
        "EDGE_WEIGHT_FORMAT": ("FUNCTION", "FULL_MATRIX", *TRIANGLES),
    }
    if key in allowed and value not in allowed[key]:
        raise _unsupported(line, f"{key} {value[:40]}", allowed[key])
    return value


def _explicit(section: Section, layout: str | None, cities: int) -> Floats:
    if layout == "FULL_MATRIX":
        distances = section.numbers(cities**2).reshape(cities, cities)
        if (unequal := np.flatnonzero(distances != distances.T)).size:
            word, line = section.words[unequal[0]]
            raise InputError("Line {line}: the distance {word} differs from the way back.", line=line, word=word)
        return distances
    if layout not in TRIANGLES:
        raise _missing("EDGE_WEIGHT_FORMAT")
    triangle, offset = TRIANGLES[layout]
    rows, columns = triangle(cities, offset)
    distances = np.zeros((cities, cities))
    distances[rows, columns] = distances[columns, rows] = section.numbers(rows.size)
    return distances


def _distances(kind: str, points: Floats) -> Floats:
    if kind == "GEO":
        latitude, longitude = (GEO_PI * _degrees(points) / 180).T
        across = np.cos(abs(longitude[:, np.newaxis] - longitude))
        apart, together = np.cos(abs(latitude[:, np.newaxis] - latitude)), np.cos(latitude[:, np.newaxis] + latitude)
        angles = np.arccos(np.clip(0.5 * ((1 + across) * apart - (1 - across) * together), -1, 1))
        return np.floor(EARTH_RADIUS * angles + 1) * (1 - np.eye(len(points)))
    squares = ((points[:, np.newaxis] - points) ** 2).sum(axis=2)
    if kind == "EUC_2D":
        return np.floor(np.sqrt(squares) + 0.5)
    return np.ceil(np.sqrt(squares / 10 if kind == "ATT" else squares))


def _degrees(points: Floats) -> Floats:
    """From degrees.minutes."""
    return np.trunc(points) + 5 * (points - np.trunc(points)) / 3


def _missing(key: str) -> InputError:
    return InputError("The TSPLIB file has no {key}.", key=key)


def _unsupported(line: int, what: str, known: tuple[str, ...]) -> InputError:
    return InputError(
        "Line {line}: {what} is not supported, only {known}.", line=line, what=what, known=", ".join(known)
    )
