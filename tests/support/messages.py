"""Catch-up messages, good and bad."""

import json


def message(**changes):
    return {
        "action": "drs:catchup:request",
        "category": "pc80586",
        "timestamp": 1,
        "requestId": "pc80586_catchup_1",
        "version": 1,
        "dataTypes": ["sales", "buys", "dailyClose"],
        "dateRange": {"startDate": "2026-03-02", "endDate": "2026-03-04"},
        "reportBoundary": False,
        **changes,
    }


def _dates(start, end):
    return message(dateRange={"startDate": start, "endDate": end})


def _buys_at(path):
    return message(endpoints={"buys": path})


# Name -> the payload, and words of its refusal.
REFUSED = {
    "another store": (message(category="pc00"), "another store"),
    "version 2": (message(version=2), "not version 1"),
    "version as true": (message(version=True), "not version 1"),
    "30 February": (_dates("2026-02-30", "2026-03-04"), "impossible date"),
    "year 1": (_dates("0001-01-01", "0001-01-02"), "impossible date"),
    "year 9999": (_dates("9999-12-30", "9999-12-31"), "impossible date"),
    "week date": (_dates("2026-W10-1", "2026-03-04"), "impossible date"),
    "reversed": (_dates("2026-03-04", "2026-03-02"), "before its first"),
    "401 days": (_dates("2025-01-28", "2026-03-04"), "more than 400 days"),
    "no dates": (message(dateRange=[]), "dateRange"),
    "no types": (message(dataTypes="sales"), "dataTypes"),
    "no id": (message(requestId=None), "request ID"),
    "large object": (message(extra="x" * 65536), "64 KiB"),
    "large string": (json.dumps(message(extra="x" * 65536)), "64 KiB"),
    "not json": ("{", "not a JSON object"),
    "empty php array": ([], "not a JSON object"),
    "deep nesting": ("[" * 30000, "not a JSON object"),
    "absolute url": (_buys_at("http://127.0.0.1:9/api/pc80586/buys"), "plain path"),
    "scheme-relative url": (_buys_at("//127.0.0.1:9/api/pc80586/buys"), "plain path"),
    "another store's path": (_buys_at("/api/pc805860/buys/buysDay"), "plain path"),
    "dots": (_buys_at("/api/pc80586/../pc00/buys/buysDay"), "plain path"),
    "escaped dots": (_buys_at("/api/pc80586/%2e%2e/pc00/buys"), "plain path"),
    "query": (_buys_at("/api/pc80586/buys?x=1"), "plain path"),
    "backslash": (_buys_at("/api/pc80586/..\\buys"), "plain path"),
    "line break": (_buys_at("/api/pc80586/buys\n"), "plain path"),
    "path as a number": (_buys_at(7), "plain path"),
    "sales with no date": (message(endpoints={"sales": "/api/pc80586/sales"}), "plain path"),
}
