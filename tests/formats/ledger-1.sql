-- A ledger of format 1, from a census that was stopped before its last shard. Never regenerate it.
PRAGMA application_id = 1987208825;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
    sweep TEXT NOT NULL,   -- a command with its parameters, or `nightly`
    key TEXT NOT NULL,     -- one of its shards or steps
    outcome BLOB NOT NULL, -- JSON under zlib, whose checksum shows damage
    PRIMARY KEY (sweep, key)
);
INSERT INTO "entries" VALUES('["census", {"points": 2, "labels": 2, "compute": ["vc", "hard"], "n": 2, "distinct": false, "average": false, "proofs": false}, "auto"]','classes 0 Shard(shape=Shape(hypotheses=1, points=2, labels=1), start=(0, 0), stop=())',X'78018BAE562A494CCA492D56B25288563230508AD551502ACA2F07F3A30D74140C624122398949A93939A929405586B53A0AD54A499525603D4640C9AA9CCC24A08452AA576551517AA8A36344A8A376A0ADAD125065746C2C0092C71C93');
INSERT INTO "entries" VALUES('["census", {"points": 2, "labels": 2, "compute": ["vc", "hard"], "n": 2, "distinct": false, "average": false, "proofs": false}, "auto"]','classes 1 Shard(shape=Shape(hypotheses=2, points=2, labels=2), start=(0, 0), stop=())',X'78018BAE562A494CCA492D56B2528856323050303054D25100310C0D956281ACA2FC72B05CB4A18E82215000441BC482647212935273725253803A8D6B7514AA95922A4BC0E6180125AB72329380124AA95E954545E9A18E8E11A18EDA81B6B64A4095D1B1B1004C9A203B');
INSERT INTO "entries" VALUES('["census", {"points": 2, "labels": 2, "compute": ["vc", "hard"], "n": 2, "distinct": false, "average": false, "proofs": false}, "auto"]','classes 2 Shard(shape=Shape(hypotheses=3, points=2, labels=2), start=(0, 0), stop=())',X'78018BAE562A494CCA492D56B252885632305030042243A5581D05A5A2FC72B068B4A18E82612C48242731293527273505A8D6D0A05647A15A29A9B204ACD508285B9593990494514AF5AA2C2A4A0F75748C0875D40EB4B55502AA8C8E8D0500202E1DC8');
COMMIT;
