"""The Days page: a month by weekday, and the details of one day."""
