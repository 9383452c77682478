"""Which days the server lacks, judged from the counts and dates that it tells.

- `checks` keeps the server's answers, and takes this app's own rows out of them.
- `proof` says which days are proved missing. Only those are sent unasked.
- `habit` says when the other program uploads, so that this app does not run ahead of it.
- `shortfalls` estimates which other days may be missing. A person decides on those.
- `standing` puts the three together, for each day and type.

"The other program" is whatever else uploads for the store. Times are the store's, with no zone.
"""
