BEGIN TRANSACTION;
CREATE TABLE entries (
    sweep TEXT NOT NULL,   -- a question with its method, or `nightly`
    key TEXT NOT NULL,     -- one of its shards, parts or steps
    outcome BLOB NOT NULL, -- under zlib, whose checksum shows damage
    version TEXT NOT NULL, -- of the release that computed it
    PRIMARY KEY (sweep, key)
);
INSERT INTO "entries" VALUES('["find", {"condition": "labels > 40", "effort": 3, "points": 2}] auto','part 0.3.0 6babada43336a7bbf9a030188debc94a731c6cdd067c21efec34884c98f8afcd',X'78016B60899DA20700050201A4','0.3.0');
COMMIT;
PRAGMA application_id = 1987208825;
PRAGMA user_version = 2;
