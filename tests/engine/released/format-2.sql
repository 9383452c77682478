BEGIN TRANSACTION;
CREATE TABLE checks (
        kind TEXT NOT NULL,
        at TEXT NOT NULL,
        count INTEGER,
        oldest TEXT,
        newest TEXT,
        others INTEGER,
        quiet INTEGER NOT NULL,
        PRIMARY KEY (kind, at)
    ) WITHOUT ROWID;
INSERT INTO "checks" VALUES('buys','2026-03-20T12:00:17',10,'2026-03-13',NULL,10,0);
INSERT INTO "checks" VALUES('buys','2026-03-20T12:00:23.200000',10,'2026-03-13',NULL,10,1);
INSERT INTO "checks" VALUES('dailyClose','2026-03-20T12:00:17',5,'2026-03-13','2026-03-19',5,0);
INSERT INTO "checks" VALUES('dailyClose','2026-03-20T12:00:23.200000',5,'2026-03-13','2026-03-19',5,1);
INSERT INTO "checks" VALUES('sales','2026-03-20T12:00:16',15,'2026-03-13',NULL,15,0);
INSERT INTO "checks" VALUES('sales','2026-03-20T12:00:23.100000',15,'2026-03-13',NULL,15,1);
CREATE TABLE day_sizes (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        records INTEGER NOT NULL,
        lines INTEGER NOT NULL,
        PRIMARY KEY (kind, day)
    ) WITHOUT ROWID;
INSERT INTO "day_sizes" VALUES('buys','2026-03-13',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-14',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-15',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-16',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-17',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-18',2,2);
INSERT INTO "day_sizes" VALUES('buys','2026-03-19',2,2);
INSERT INTO "day_sizes" VALUES('sales','2026-03-13',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-14',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-15',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-16',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-17',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-18',3,3);
INSERT INTO "day_sizes" VALUES('sales','2026-03-19',3,3);
CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        day TEXT,
        latest INTEGER NOT NULL DEFAULT 1,
        state TEXT NOT NULL DEFAULT 'queued',
        due REAL,
        revision INTEGER NOT NULL DEFAULT 0,
        failures INTEGER NOT NULL DEFAULT 0,
        path TEXT,
        send_valid INTEGER NOT NULL DEFAULT 0,
        early INTEGER NOT NULL DEFAULT 0,
        lacking INTEGER NOT NULL DEFAULT 0,
        approved TEXT NOT NULL DEFAULT '',
        since REAL NOT NULL,
        cause TEXT,
        digest TEXT NOT NULL DEFAULT '',
        outcome TEXT
    , purpose INTEGER NOT NULL DEFAULT 4);
INSERT INTO "jobs" VALUES(1,'sales','2026-03-12',1,'sent',NULL,0,0,NULL,0,0,1,'',1.77402602339999961853e+09,NULL,'6f7662ee9b5876733ddf41db7d2fad0f','{"state":"sent","totals":{"lines":3,"records":3,"quantity":3,"value":"68.50","cost":"21.89","gross":"68.50"},"digest":"6f7662ee9b5876733ddf41db7d2fad0f","comparison":{"figure":"grossSalesRetail","measure":"gross","ours":"68.50","register":"68.50","verdict":"agrees"},"figures_digest":"27a2aff1c9c838258fc81a2fc33abf0c"}',1);
INSERT INTO "jobs" VALUES(2,'buys','2026-03-12',1,'sent',NULL,0,0,NULL,0,0,1,'',1.7740260232999997139e+09,NULL,'5214929422dada6e486530cf0137a8f6','{"state":"sent","totals":{"lines":2,"records":2,"quantity":2,"value":"49.98","cost":"18.21","gross":"49.98"},"digest":"5214929422dada6e486530cf0137a8f6","figures_digest":"1c69a75cac548d1e23ccddd4633f6ff2"}',1);
INSERT INTO "jobs" VALUES(3,'dailyClose','2026-03-12',1,'sent',NULL,0,0,NULL,0,0,1,'',1.7740260232999997139e+09,NULL,'b778e4b8a013498398d85a8c2ae73e58','{"state":"sent","totals":{"lines":1,"records":14,"value":"68.50"},"digest":"b778e4b8a013498398d85a8c2ae73e58","figures_digest":"b778e4b8a013498398d85a8c2ae73e58"}',1);
INSERT INTO "jobs" VALUES(4,'sales','2026-03-16',1,'sent',NULL,0,0,'/api/pc80586/sales/salesDay/{date}',0,0,0,'',1.77402602464999938011e+09,NULL,'c9274363c9d7e4eba3c60b427d4d3fad','{"state":"sent","totals":{"lines":3,"records":3,"quantity":3,"value":"45.50","cost":"15.48","gross":"45.50"},"digest":"c9274363c9d7e4eba3c60b427d4d3fad","comparison":{"figure":"grossSalesRetail","measure":"gross","ours":"45.50","register":"45.50","verdict":"agrees"},"figures_digest":"d61b1638bbd898abb1f320d3e64a690e"}',4);
INSERT INTO "jobs" VALUES(5,'buys','2026-03-16',1,'held',NULL,0,0,'/api/pc80586/buys/buysDay',0,0,0,'',1.77402602354999947548e+09,'bad_lines','939bda66457668317bd86a59be867dab','{"state":"held","problem":{"cause":"bad_lines","title":"1 line cannot be sent, so the whole day is held.","remedy":"The day goes by itself once the export is right. You can also send the valid lines.","file":"buys-2026-03-16.csv"},"totals":{"lines":2,"records":1,"quantity":1,"value":"42.99","cost":"14.49","gross":"42.99"},"bad":[{"file":"buys-2026-03-16.csv","row":2,"code":"0969100001","reason":"the price is not a number","description":"Juniper hoodie, red","amount":"5.12"}],"digest":"939bda66457668317bd86a59be867dab","figures_digest":"3df426d0790f6f9161595c0170355036"}',4);
INSERT INTO "jobs" VALUES(6,'dailyClose','2026-03-16',1,'sent',NULL,0,0,'/api/pc80586/daily-close',0,0,0,'',1.7740260245999994278e+09,NULL,'16ec56312cf9b75da0f0696d939030f4','{"state":"sent","totals":{"lines":1,"records":14,"value":"45.50"},"digest":"16ec56312cf9b75da0f0696d939030f4","figures_digest":"16ec56312cf9b75da0f0696d939030f4"}',4);
INSERT INTO "jobs" VALUES(7,'sales','2026-03-17',1,'waiting',1.77402603043194913864e+09,0,1,'/api/pc80586/sales/salesDay/{date}',0,0,0,'',1.77402602531920194626e+09,'server','','{"state":"waiting","problem":{"cause":"server","title":"BuyerKiosk has a fault (500).","remedy":"The app will try again by itself."}}',4);
CREATE TABLE links (
        request INTEGER NOT NULL,
        job INTEGER NOT NULL,
        PRIMARY KEY (request, job)
    ) WITHOUT ROWID;
INSERT INTO "links" VALUES(1,1);
INSERT INTO "links" VALUES(1,2);
INSERT INTO "links" VALUES(1,3);
INSERT INTO "links" VALUES(3,4);
INSERT INTO "links" VALUES(3,5);
INSERT INTO "links" VALUES(3,6);
INSERT INTO "links" VALUES(4,7);
CREATE TABLE requests (
        id INTEGER PRIMARY KEY,
        request_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        received_at REAL NOT NULL,
        first_day TEXT,
        last_day TEXT,
        types TEXT NOT NULL DEFAULT '',
        notes TEXT NOT NULL DEFAULT '',
        refusal TEXT NOT NULL DEFAULT '',
        cancelled INTEGER NOT NULL DEFAULT 0,
        UNIQUE (request_id, refusal)
    );
INSERT INTO "requests" VALUES(1,'auto_3287bba46493','automatic',1774026022.0,'2026-03-12','2026-03-12','sales,buys,dailyClose','BuyerKiosk lacks these days.','',0);
INSERT INTO "requests" VALUES(2,'refused','server',1.77402602349999952316e+09,NULL,NULL,'','','The message is for another store.',0);
INSERT INTO "requests" VALUES(3,'held','server',1.77402602349999952316e+09,'2026-03-16','2026-03-16','sales,buys,dailyClose','','',0);
INSERT INTO "requests" VALUES(4,'waiting','server',1.77402602469999933243e+09,'2026-03-17','2026-03-17','sales','','',0);
CREATE TABLE "saved_values" (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "saved_values" VALUES('last_check','{"at":1774026022.0,"asked":false,"sending":1,"unproved":5,"problem":null}');
INSERT INTO "saved_values" VALUES('live','{"awake_since":1774026000.0,"resident":true,"fault":null,"link":{"state":"connected","problem":null},"paused_until":null,"findings":[]}');
CREATE TABLE sent (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        state TEXT,
        first_at REAL,
        last_at REAL,
        records INTEGER NOT NULL DEFAULT 0,
        lacking INTEGER NOT NULL DEFAULT 0,
        names BLOB NOT NULL, outcome TEXT, extent BLOB, held TEXT, reading_id TEXT NOT NULL DEFAULT '', review_stamp TEXT NOT NULL DEFAULT '', flag TEXT, dismissed INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (kind, day)
    );
INSERT INTO "sent" VALUES('buys','2026-03-12','sent',1.7740260232999997139e+09,1.7740260232999997139e+09,2,1,X'78018B5632B034B33037000243251D0504CF4829160050CE058C','{"state":"sent","totals":{"lines":2,"records":2,"quantity":2,"value":"49.98","cost":"18.21","gross":"49.98"},"digest":"5214929422dada6e486530cf0137a8f6","figures_digest":"1c69a75cac548d1e23ccddd4633f6ff2"}',X'78018B8E5632B034B33037000243251D0504CF4829564721AF34270742C60200C4740A52',NULL,'ecd1856416c2ff0a','',NULL,0);
INSERT INTO "sent" VALUES('dailyClose','2026-03-12','sent',1.7740260232999997139e+09,1.7740260232999997139e+09,14,1,X'7801558ECD0AC23010845F457AF6254A146F5514BC88876DBAD685D894FD81FAF63635687A9C8F6F86B9553D47910B04141745ABEDA6206754A0B0668DBD5AE4C45A7B9F803A07F22CE28E7A52584A5938D0431D7097A4712E1C4D4BE4E7FE7E1AD12B2E4ACAB557FB6EA4740526183CA60185C9C5107E36A31A0FF27F9AC1EAA6E474FF00A78F5231','{"state":"sent","totals":{"lines":1,"records":14,"value":"68.50"},"digest":"b778e4b8a013498398d85a8c2ae73e58","figures_digest":"b778e4b8a013498398d85a8c2ae73e58"}',X'78018B8E8ED551C82BCDC98190B1002CC6057F',NULL,'532f0cb56633a7e4','',NULL,0);
INSERT INTO "sent" VALUES('sales','2026-03-12','sent',1.77402602339999961853e+09,1.77402602339999961853e+09,3,1,X'78018B5632B0343333363530303054D25100F12CC03C2328CFD0142467AC140B00AEA40819','{"state":"sent","totals":{"lines":3,"records":3,"quantity":3,"value":"68.50","cost":"21.89","gross":"68.50"},"digest":"6f7662ee9b5876733ddf41db7d2fad0f","comparison":{"figure":"grossSalesRetail","measure":"gross","ours":"68.50","register":"68.50","verdict":"agrees"},"figures_digest":"27a2aff1c9c838258fc81a2fc33abf0c"}',X'78018B8E5632B0343333363530303054D25100F12CC03C2328CFD0142467AC14ABA390579A9303216301487C0CDF',NULL,'0a17d7571999dd66','',NULL,0);
INSERT INTO "sent" VALUES('buys','2026-03-16',NULL,NULL,NULL,0,0,X'78018B8E0500011500B9',NULL,NULL,'{"state":"held","zero_codes":["0969100002"]}','','',NULL,0);
INSERT INTO "sent" VALUES('dailyClose','2026-03-16','sent',1.7740260245999994278e+09,1.7740260245999994278e+09,14,0,X'7801558ECD0AC23010845F457AF6254A146F5514BC88876DBAD685D894FD81FAF63635687A9C8F6F86B9553D47910B04141745ABEDA6206754A0B0668DBD5AE4C45A7B9F803A07F22CE28E7A52584A5938D0431D7097A4712E1C4D4BE4E7FE7E1AD12B2E4ACAB557FB6EA4740526183CA60185C9C5107E36A31A0FF27F9AC1EAA6E474FF00A78F5231','{"state":"sent","totals":{"lines":1,"records":14,"value":"45.50"},"digest":"16ec56312cf9b75da0f0696d939030f4","figures_digest":"16ec56312cf9b75da0f0696d939030f4"}',X'78018B8E8ED551C82BCDC98190B1002CC6057F',NULL,'532f0cb56633a7e4','',NULL,0);
INSERT INTO "sent" VALUES('sales','2026-03-16','sent',1.77402602464999938011e+09,1.77402602464999938011e+09,3,0,X'78018B5632B0343335353530303054D25100F32C403C2328CF18CC33568A0500AF1A0821','{"state":"sent","totals":{"lines":3,"records":3,"quantity":3,"value":"45.50","cost":"15.48","gross":"45.50"},"digest":"c9274363c9d7e4eba3c60b427d4d3fad","comparison":{"figure":"grossSalesRetail","measure":"gross","ours":"45.50","register":"45.50","verdict":"agrees"},"figures_digest":"d61b1638bbd898abb1f320d3e64a690e"}',X'78018B8E5632B0343335353530303054D25100F32C403C2328CF18CC33568AD551C82BCDC98190B100495A0CE7',NULL,'0a17d7571999dd66','',NULL,0);
INSERT INTO "sent" VALUES('sales','2026-03-17',NULL,NULL,NULL,0,0,X'78018B5632B034B330343530303054D25100F10C4D413C2328CFC804C433568A0500AE320814',NULL,NULL,NULL,'','',NULL,0);
CREATE TABLE standings (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        standing TEXT NOT NULL,
        PRIMARY KEY (kind, day)
    ) WITHOUT ROWID;
INSERT INTO "standings" VALUES('buys','2026-03-12','missing');
INSERT INTO "standings" VALUES('buys','2026-03-14','maybe');
INSERT INTO "standings" VALUES('buys','2026-03-15','maybe');
INSERT INTO "standings" VALUES('buys','2026-03-16','maybe');
INSERT INTO "standings" VALUES('buys','2026-03-17','maybe');
INSERT INTO "standings" VALUES('buys','2026-03-18','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-12','missing');
INSERT INTO "standings" VALUES('dailyClose','2026-03-13','there');
INSERT INTO "standings" VALUES('dailyClose','2026-03-14','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-15','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-16','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-17','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-18','maybe');
INSERT INTO "standings" VALUES('dailyClose','2026-03-19','there');
INSERT INTO "standings" VALUES('sales','2026-03-12','missing');
INSERT INTO "standings" VALUES('sales','2026-03-14','maybe');
INSERT INTO "standings" VALUES('sales','2026-03-15','maybe');
INSERT INTO "standings" VALUES('sales','2026-03-16','maybe');
INSERT INTO "standings" VALUES('sales','2026-03-17','maybe');
INSERT INTO "standings" VALUES('sales','2026-03-18','maybe');
CREATE UNIQUE INDEX jobs_by_day ON jobs (kind, day) WHERE latest;
CREATE INDEX jobs_by_due ON jobs (kind, due) WHERE due IS NOT NULL;
CREATE INDEX jobs_by_state ON jobs (state) WHERE latest;
CREATE INDEX links_by_job ON links (job);
CREATE INDEX sent_by_time ON sent (last_at);
CREATE INDEX maybe_missing ON standings (kind, standing) WHERE standing = 'maybe';
CREATE INDEX sent_with_flag ON sent (kind, day) WHERE flag NOT NULL
    ;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',7);
COMMIT;
PRAGMA user_version = 2;
