BEGIN TRANSACTION;
CREATE TABLE entries (
    sweep TEXT NOT NULL,   -- a question with its method, or `nightly`
    key TEXT NOT NULL,     -- one of its shards, parts or steps
    outcome BLOB NOT NULL, -- under zlib, whose checksum shows damage
    version TEXT NOT NULL, -- of the release that computed it
    PRIMARY KEY (sweep, key)
);
INSERT INTO "entries" VALUES('["census", {"compute": ["any"], "labels": 2, "list": 3, "n": 2, "points": 2}] auto','classes [1]',X'78018BAE56CA494C4ACDC9494D51B25230D451502A494CCA492D0672A2950C0C9462812245F9E5607EB4416C6CAD8E425E694E8E8E42B4516C2C0034F91208','0.2.0');
INSERT INTO "entries" VALUES('["census", {"compute": ["any"], "labels": 2, "list": 3, "n": 2, "points": 2}] auto','classes [2]',X'78018BAE56CA494C4ACDC9494D51B25230D651502A494CCA492D0672A2950C0C140C0C9580624086A1A1522C9055945F0E968B3604F2A20D62636B7514F24A7372801CE3D858004B761533','0.2.0');
INSERT INTO "entries" VALUES('["census", {"compute": ["any"], "labels": 2, "list": 3, "n": 2, "points": 2}] auto','classes [3]',X'78018BAE56CA494C4ACDC9494D51B2523034D051502A494CCA492D06F2A2950C0C80420A86864AB140F1A2FC72B068B4616C6CAD8E425E694E8E8E42B4496C2C009C4A133E','0.2.0');
INSERT INTO "entries" VALUES('["census", {"compute": ["any"], "labels": 2, "list": 3, "n": 2, "points": 2}] auto','classes [4]',X'78018BAE56CA494C4ACDC9494D51B25230D451502A494CCA492D0672A2950C0C140C0C150C0D140C0D9562815245F9E5608968C3D8D85A1D85BCD29C1C1D8568D3D85800BBEE1390','0.2.0');
COMMIT;
PRAGMA application_id = 1987208825;
PRAGMA user_version = 2;
