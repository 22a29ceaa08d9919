"""From each released format of a study to the next. The statements at n − 1 take format n to n + 1."""

MIGRATIONS = [
    [
        """CREATE TABLE spending (
            run INTEGER PRIMARY KEY REFERENCES runs,
            input_tokens REAL NOT NULL,
            output_tokens REAL NOT NULL,
            dollars REAL,
            versions TEXT NOT NULL
        )""",
        "ALTER TABLE study ADD COLUMN layout TEXT",
        "CREATE UNIQUE INDEX units_in_order ON units (document, position) WHERE document IS NOT NULL",
        """UPDATE queues SET design = json_set(
            design,
            '$.role', 'random',
            '$.rows', (SELECT count(*) FROM draws WHERE queue = queues.id),
            '$.share', (SELECT count(*) FROM draws WHERE queue = queues.id)
        )""",
        """INSERT INTO uses SELECT unit, 'head', NULL, NULL, created FROM draws JOIN queues ON queue = id
            WHERE stratum = 'initial' AND position < 30""",
    ],
]
