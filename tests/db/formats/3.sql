BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'beetools','first_format','2026-12-30 02:57:42.130495+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'beetools','second_format','2026-12-30 02:57:42.154286+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'beetools','third_format','2026-12-30 02:57:42.204836+00:00');
CREATE TABLE "catalogue" (
   "site" TEXT,
   "key" TEXT,
   "state" TEXT,
   "parts" TEXT,
   "emptied" TEXT,
   "miner" TEXT,
   "home" TEXT,
   "version" TEXT,
   "snapshot" INTEGER,
   "first_seen_at" REAL,
   "changed_at" REAL,
   "seen_at" REAL, witness TEXT, doubt TEXT,
   PRIMARY KEY ("site", "key")
);
INSERT INTO "catalogue" VALUES('shop.example','HC-1','listed',NULL,NULL,'item','http://shop.example/p/1','1.2.0',13,1.7985058642122738361e+09,1.79859226621227383615e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-2','gone',NULL,NULL,'item','http://shop.example/p/2','1.2.0',2,1.7985058642122738361e+09,1.79859226621227383615e+09,1798505864.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-3','listed',NULL,NULL,'item','http://shop.example/p/3','1.2.0',3,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-4','listed',NULL,NULL,'item','http://shop.example/p/4','1.2.0',4,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-5','listed',NULL,NULL,'item','http://shop.example/p/5','1.2.0',5,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-6','listed',NULL,NULL,'item','http://shop.example/p/6','1.2.0',6,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-7','listed',NULL,NULL,'item','http://shop.example/p/7','1.2.0',7,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-8','listed',NULL,NULL,'item','http://shop.example/p/8','1.2.0',8,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-9','listed',NULL,NULL,'item','http://shop.example/p/9','1.2.0',9,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-10','listed',NULL,NULL,'item','http://shop.example/p/10','1.2.0',10,1.7985058642122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-11','listed',NULL,NULL,'item','http://shop.example/p/11','1.2.0',11,1.7985058652122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
INSERT INTO "catalogue" VALUES('shop.example','HC-12','listed',NULL,NULL,'item','http://shop.example/p/12','1.2.0',12,1.7985058652122738361e+09,1.7985058652122738361e+09,1798592266.0,NULL,NULL);
CREATE TABLE "change_log" (
   "id" INTEGER PRIMARY KEY,
   "site" TEXT,
   "key" TEXT,
   "change" TEXT,
   "fields" TEXT,
   "variants" TEXT,
   "last_known" TEXT,
   "snapshot" INTEGER,
   "last_pass" INTEGER,
   "pass_number" INTEGER,
   "rules_changed" INTEGER,
   "first_harvest" INTEGER,
   "at" REAL
);
INSERT INTO "change_log" VALUES(1,'shop.example','HC-1','new','{}','[]','{}',1,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(2,'shop.example','HC-2','new','{}','[]','{}',2,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(3,'shop.example','HC-3','new','{}','[]','{}',3,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(4,'shop.example','HC-4','new','{}','[]','{}',4,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(5,'shop.example','HC-5','new','{}','[]','{}',5,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(6,'shop.example','HC-6','new','{}','[]','{}',6,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(7,'shop.example','HC-7','new','{}','[]','{}',7,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(8,'shop.example','HC-8','new','{}','[]','{}',8,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(9,'shop.example','HC-9','new','{}','[]','{}',9,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(10,'shop.example','HC-10','new','{}','[]','{}',10,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(11,'shop.example','HC-11','new','{}','[]','{}',11,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(12,'shop.example','HC-12','new','{}','[]','{}',12,1,1,0,1,1.7985058652122738361e+09);
INSERT INTO "change_log" VALUES(13,'shop.example','HC-1','changed','{"price":[12.9,9.9]}','[]','{"sku":"HC-1","name":"Tin mug","price":12.9,"stock":2}',13,2,2,0,0,1.79859226621227383615e+09);
INSERT INTO "change_log" VALUES(14,'shop.example','HC-2','gone','{}','[]','{"sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3}',2,2,2,0,0,1.79859226621227383615e+09);
CREATE TABLE "hosts" (
   "name" TEXT PRIMARY KEY,
   "state" TEXT,
   "owner" TEXT,
   "slot" INTEGER,
   "pending" INTEGER,
   "waiting" INTEGER,
   "leased" INTEGER,
   "done" INTEGER,
   "failed" INTEGER,
   "products" INTEGER,
   "head_priority" INTEGER,
   "head_hop" INTEGER,
   "per_host" INTEGER,
   "delay" REAL,
   "slowdown" REAL,
   "recent" REAL,
   "active_at" REAL,
   "ready_at" REAL
, wait_reason TEXT, paused INTEGER DEFAULT 0, refusals INTEGER DEFAULT 0, set_delay REAL, steered_at REAL);
INSERT INTO "hosts" VALUES('shop.example','ready','30330bf32883',559,11,0,0,2,1,1,0,1,8,0.0,0.0,3.0,1.79859586721227383615e+09,0.0,NULL,0,0,NULL,NULL);
CREATE TABLE "key_aliases" (
   "alias" TEXT,
   "site" TEXT,
   "key" TEXT,
   PRIMARY KEY ("alias", "site")
);
CREATE TABLE "page_links" (
   "target" TEXT,
   "slot" TEXT,
   "site" TEXT,
   "source" TEXT,
   "kind" TEXT,
   "listing" TEXT,
   "entry" TEXT,
   "lost_pass" INTEGER,
   "seen_pass" INTEGER,
   "changed_pass" INTEGER,
   "offer_pass" INTEGER,
   "stale" INTEGER, tile TEXT,
   PRIMARY KEY ("target", "slot")
);
INSERT INTO "page_links" VALUES('http://shop.example/p/1','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','3b24da7345c22268',0,3,2,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/2','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','07ae6036e1270f4f',2,1,NULL,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/3','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','e50c3b08a7e0e3c4',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/4','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','0660a3cc7472bc45',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/5','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','936aa4a32c7dbac8',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/6','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','ecc2cce7cf81773f',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/7','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','4500c76d63839a7b',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/8','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','8b0318fc64ff967a',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/9','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','63b33ed8cd9a6687',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/10','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','9651b98816bd09eb',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/list?page=2','03aa74a3560835b3','shop.example','http://shop.example/list?page=1','pager','#03aa74a3560835b3',NULL,0,0,NULL,0,1,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/list?page=1','fb9d0d6e4e3a6fb1','shop.example','http://shop.example/list?page=2','pager','#03aa74a3560835b3',NULL,0,0,NULL,0,1,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/11','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=1','tile','#03aa74a3560835b3','962392f32f18ae0b',0,3,0,0,0,NULL);
INSERT INTO "page_links" VALUES('http://shop.example/p/12','#03aa74a3560835b3 ','shop.example','http://shop.example/list?page=2','tile','#03aa74a3560835b3','c2b422008a4242a4',0,2,0,0,0,NULL);
CREATE TABLE "pages" (
   "request" TEXT PRIMARY KEY,
   "url" TEXT,
   "site" TEXT,
   "final_url" TEXT,
   "referer" TEXT,
   "error" TEXT,
   "message" TEXT,
   "problems" TEXT,
   "content" TEXT,
   "validator" TEXT,
   "digest" TEXT,
   "rules" TEXT,
   "mined" TEXT,
   "baseline_rules" TEXT,
   "baseline" TEXT,
   "hop" INTEGER,
   "status" INTEGER,
   "bytes" INTEGER,
   "links" INTEGER,
   "title" INTEGER,
   "queued" INTEGER,
   "once" INTEGER,
   "pass_number" INTEGER,
   "read_pass" INTEGER,
   "failures" INTEGER,
   "fetched_at" REAL,
   "role" TEXT,
   "version" TEXT,
   "fingerprint" TEXT,
   "incomplete" TEXT,
   "needs_browser" TEXT,
   "optional" INTEGER,
   "look" INTEGER,
   "title_pass" INTEGER,
   "tiles" INTEGER,
   "total" INTEGER
);
INSERT INTO "pages" VALUES('http://shop.example/list?page=1','http://shop.example/list?page=1','shop.example',NULL,NULL,NULL,NULL,NULL,'read','eb1411ae8ff6fa5f','3d4959ec042a01ab','a098694c200c92d3','{}','a098694c200c92d3','{}',0,304,0,12,3296091387,1,0,3,3,0,1798595867.0,'links','1.2.0','79ad9fc747907bbd 48 40000010038300000c000e08204022080404048304120a80430000012400042',NULL,NULL,0,6,1,0,0);
INSERT INTO "pages" VALUES('http://shop.example/list?page=2','http://shop.example/list?page=2','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','75d8aff549e6819a','74b2c4bd248b9c41','a098694c200c92d3','{}','a098694c200c92d3','{}',1,200,366,2,3296091387,1,0,2,2,0,1798592266.0,'links','1.2.0','7b638dfc5c5f2187 10 4000000010000801000010040400000000000084000001000000000',NULL,NULL,0,4,1,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/1','http://shop.example/p/1','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','8617e7b33972e737','374a0a3de3edb6de','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,3,3,0,1798595867.0,'product','1.2.0',NULL,NULL,NULL,0,6,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/2','http://shop.example/p/2','shop.example',NULL,'http://shop.example/list?page=1','http','404',NULL,'missing',NULL,NULL,'a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,404,0,NULL,NULL,1,0,3,3,0,1798595867.0,'product','1.2.0',NULL,NULL,NULL,0,6,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/3','http://shop.example/p/3','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','287d77186c538cd6','f35962d56abb9e33','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/4','http://shop.example/p/4','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','539f7352fc6e1727','f062fd27d8aebbae','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/5','http://shop.example/p/5','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','a6a8ef5c693ca5aa','d75ae5ea81edfbcb','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/6','http://shop.example/p/6','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','166d6c585aea0431','a6e3e6cf056d5f73','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/7','http://shop.example/p/7','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','cf27129f2199dcf9','cbf1c2aacac8ccfc','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/8','http://shop.example/p/8','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','d9421056deedc804','2b23b0c7296b90e4','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/9','http://shop.example/p/9','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','19ddcd1398405a0f','d1ed2868e0a66e3a','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/10','http://shop.example/p/10','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'read','1429609f4b469fc8','56f34f07998e8293','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/11','http://shop.example/p/11','shop.example',NULL,'http://shop.example/list?page=2',NULL,NULL,NULL,'read','af0865f839be546f','284093f2c57bb28c','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',2,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
INSERT INTO "pages" VALUES('http://shop.example/p/12','http://shop.example/p/12','shop.example',NULL,'http://shop.example/list?page=2',NULL,NULL,NULL,'read','f4ad5dfbc8888bd9','33da89b6c8ce18f4','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','a098694c200c92d3','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',2,304,0,NULL,NULL,1,0,2,2,0,1798592266.0,'product','1.2.0',NULL,NULL,NULL,0,4,0,0,0);
CREATE TABLE "pass_sites" (
   "site" TEXT,
   "reasons" TEXT,
   "notes" TEXT,
   "number" INTEGER,
   "trusted" INTEGER,
   "complete" INTEGER,
   "first_harvest" INTEGER,
   "products" INTEGER,
   "unchecked" INTEGER,
   "pages" INTEGER,
   "failed" INTEGER,
   "bytes" INTEGER,
   "started_at" REAL,
   "judged_at" REAL, cover TEXT, seed_sites TEXT, last_pass INTEGER DEFAULT 0, is_open INTEGER DEFAULT 0, visited_at REAL,
   PRIMARY KEY ("site", "number")
);
INSERT INTO "pass_sites" VALUES('shop.example','[]','[]',1,1,1,1,12,0,14,0,6027,1.79850586321227383619e+09,1.7985058652122738361e+09,NULL,'["shop.example"]',1,0,1.7985058652122738361e+09);
INSERT INTO "pass_sites" VALUES('shop.example','[]','[]',2,1,1,0,11,0,14,0,2141,1.79859226621227383615e+09,1.79859226621227383615e+09,NULL,'["shop.example"]',2,0,1.79859226621227383615e+09);
INSERT INTO "pass_sites" VALUES('shop.example',NULL,NULL,3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1.79859586721227383615e+09,NULL,NULL,'["shop.example"]',3,1,1.79859586721227383615e+09);
CREATE TABLE "passes" (
   "rules" TEXT,
   "number" INTEGER PRIMARY KEY,
   "edited_pass" INTEGER,
   "opened_at" REAL
, sources TEXT);
INSERT INTO "passes" VALUES('a098694c200c92d3',1,1,1.79850586221227383616e+09,NULL);
INSERT INTO "passes" VALUES('a098694c200c92d3',2,1,1.79859226521227383611e+09,NULL);
INSERT INTO "passes" VALUES('a098694c200c92d3',3,1,1.79859586621227383615e+09,NULL);
CREATE TABLE "sightings" (
   "id" INTEGER PRIMARY KEY,
   "page" TEXT,
   "site" TEXT,
   "key" TEXT,
   "miner" TEXT,
   "state" TEXT,
   "unjudged" TEXT,
   "content_hash" TEXT,
   "snapshot" INTEGER,
   "lost_look" INTEGER,
   "other_prices" TEXT
);
INSERT INTO "sightings" VALUES(1,'http://shop.example/p/1','shop.example','HC-1','item','seen',NULL,NULL,13,0,NULL);
INSERT INTO "sightings" VALUES(3,'http://shop.example/p/3','shop.example','HC-3','item','seen',NULL,NULL,3,0,NULL);
INSERT INTO "sightings" VALUES(4,'http://shop.example/p/4','shop.example','HC-4','item','seen',NULL,NULL,4,0,NULL);
INSERT INTO "sightings" VALUES(5,'http://shop.example/p/5','shop.example','HC-5','item','seen',NULL,NULL,5,0,NULL);
INSERT INTO "sightings" VALUES(6,'http://shop.example/p/6','shop.example','HC-6','item','seen',NULL,NULL,6,0,NULL);
INSERT INTO "sightings" VALUES(7,'http://shop.example/p/7','shop.example','HC-7','item','seen',NULL,NULL,7,0,NULL);
INSERT INTO "sightings" VALUES(8,'http://shop.example/p/8','shop.example','HC-8','item','seen',NULL,NULL,8,0,NULL);
INSERT INTO "sightings" VALUES(9,'http://shop.example/p/9','shop.example','HC-9','item','seen',NULL,NULL,9,0,NULL);
INSERT INTO "sightings" VALUES(10,'http://shop.example/p/10','shop.example','HC-10','item','seen',NULL,NULL,10,0,NULL);
INSERT INTO "sightings" VALUES(11,'http://shop.example/p/11','shop.example','HC-11','item','seen',NULL,NULL,11,0,NULL);
INSERT INTO "sightings" VALUES(12,'http://shop.example/p/12','shop.example','HC-12','item','seen',NULL,NULL,12,0,NULL);
CREATE TABLE "site_knowledge" (
   "site" TEXT PRIMARY KEY,
   "data" TEXT
);
CREATE TABLE "sites" (
   "name" TEXT PRIMARY KEY,
   "alarms" TEXT,
   "accepted_pass" INTEGER,
   "distrusted_pass" INTEGER,
   "counters" TEXT
);
INSERT INTO "sites" VALUES('shop.example',NULL,2,0,NULL);
CREATE TABLE "snapshots" (
   "id" INTEGER PRIMARY KEY,
   "data" TEXT
);
INSERT INTO "snapshots" VALUES(1,'{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":12.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}');
INSERT INTO "snapshots" VALUES(2,'{"url":"http://shop.example/p/2","sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3,"_site":"shop.example","_key":"HC-2","_miner":"item"}');
INSERT INTO "snapshots" VALUES(3,'{"url":"http://shop.example/p/3","sku":"HC-3","name":"Stoneware bowl","price":26.9,"stock":4,"_site":"shop.example","_key":"HC-3","_miner":"item"}');
INSERT INTO "snapshots" VALUES(4,'{"url":"http://shop.example/p/4","sku":"HC-4","name":"Copper jug","price":33.9,"stock":5,"_site":"shop.example","_key":"HC-4","_miner":"item"}');
INSERT INTO "snapshots" VALUES(5,'{"url":"http://shop.example/p/5","sku":"HC-5","name":"Glass café cup","price":40.9,"stock":6,"_site":"shop.example","_key":"HC-5","_miner":"item"}');
INSERT INTO "snapshots" VALUES(6,'{"url":"http://shop.example/p/6","sku":"HC-6","name":"Beech honey jar","price":7.9,"stock":7,"_site":"shop.example","_key":"HC-6","_miner":"item"}');
INSERT INTO "snapshots" VALUES(7,'{"url":"http://shop.example/p/7","sku":"HC-7","name":"Porcelain mug","price":14.9,"stock":8,"_site":"shop.example","_key":"HC-7","_miner":"item"}');
INSERT INTO "snapshots" VALUES(8,'{"url":"http://shop.example/p/8","sku":"HC-8","name":"Tin teapot","price":21.9,"stock":9,"_site":"shop.example","_key":"HC-8","_miner":"item"}');
INSERT INTO "snapshots" VALUES(9,'{"url":"http://shop.example/p/9","sku":"HC-9","name":"Enamel bowl","price":28.9,"stock":1,"_site":"shop.example","_key":"HC-9","_miner":"item"}');
INSERT INTO "snapshots" VALUES(10,'{"url":"http://shop.example/p/10","sku":"HC-10","name":"Stoneware jug","price":35.9,"stock":2,"_site":"shop.example","_key":"HC-10","_miner":"item"}');
INSERT INTO "snapshots" VALUES(11,'{"url":"http://shop.example/p/11","sku":"HC-11","name":"Copper café cup","price":42.9,"stock":3,"_site":"shop.example","_key":"HC-11","_miner":"item"}');
INSERT INTO "snapshots" VALUES(12,'{"url":"http://shop.example/p/12","sku":"HC-12","name":"Glass honey jar","price":9.9,"stock":4,"_site":"shop.example","_key":"HC-12","_miner":"item"}');
INSERT INTO "snapshots" VALUES(13,'{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":9.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}');
CREATE TABLE "stand_ins" (
   "site" TEXT,
   "name" TEXT,
   "url" TEXT,
   "final_url" TEXT,
   "canonical" TEXT,
   PRIMARY KEY ("site", "name")
);
CREATE TABLE "tasks" (
   "id" INTEGER PRIMARY KEY,
   "url" TEXT,
   "payload" TEXT,
   "host" TEXT,
   "state" TEXT,
   "spec" TEXT,
   "lease" TEXT,
   "worker" TEXT,
   "validators" TEXT,
   "digest" TEXT,
   "error" TEXT,
   "priority" INTEGER,
   "hop" INTEGER,
   "pass_number" INTEGER,
   "linked_pass" INTEGER,
   "once" INTEGER,
   "again" INTEGER,
   "attempts" INTEGER,
   "failures" INTEGER,
   "ready_at" REAL,
   "visited_at" REAL,
   "revisit_after" REAL,
   "due_at" REAL,
   "lastmod" REAL
, site TEXT, offer_digest TEXT, second_look INTEGER DEFAULT 0, watched INTEGER DEFAULT 0, reason TEXT, kind TEXT, detail TEXT, alias_of TEXT, listing TEXT, printed INTEGER DEFAULT 0);
INSERT INTO "tasks" VALUES(1,'http://shop.example/list?page=1','','shop.example','done','{"seekers":["catalog"]}',NULL,NULL,'{"etag":"\"8a976a4e977f\"","rules":"a098694c200c92d3"}','e331f9d9bdc83bf3',NULL,0,0,3,3,0,0,0,0,NULL,1.79859586721227383615e+09,0.0,1.79859586721227383615e+09,NULL,'shop.example',NULL,0,0,NULL,NULL,NULL,NULL,'#03aa74a3560835b3',0);
INSERT INTO "tasks" VALUES(2,'http://shop.example/p/1','','shop.example','done','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"6155d2b6cccb\"","rules":"a098694c200c92d3"}','9be873dbd48f5d75',NULL,0,1,3,2,0,0,0,0,NULL,1.79859586721227383615e+09,0.0,1.79859586721227383615e+09,NULL,'shop.example','p0bf81c4a39ac',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(3,'http://shop.example/p/2','','shop.example','failed','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,NULL,'1971d09684907318','http: 404',0,1,3,1,0,0,0,2,NULL,1.79859586721227383615e+09,0.0,1.79859586721227383615e+09,NULL,'shop.example',NULL,0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(4,'http://shop.example/p/3','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"1693c9bb0633\"","rules":"a098694c200c92d3"}','463ebd39300b5f5d',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p7e7dbf6b46ef',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(5,'http://shop.example/p/4','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"85009698e556\"","rules":"a098694c200c92d3"}','b3a5be73ab128d77',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','pcaa0234690f1',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(6,'http://shop.example/p/5','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"57854a8e38f6\"","rules":"a098694c200c92d3"}','428c176b9810bc3a',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','pf2279c93afa4',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(7,'http://shop.example/p/6','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"a76b5bfcabda\"","rules":"a098694c200c92d3"}','1b4680bb7913163c',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p3a37cc98ac5a',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(8,'http://shop.example/p/7','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"3986851e8440\"","rules":"a098694c200c92d3"}','3487e05521ef8fee',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p45a8f43f4dc0',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(9,'http://shop.example/p/8','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"da40f9fd4b8a\"","rules":"a098694c200c92d3"}','04faea24bcddc83f',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p2838337681de',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(10,'http://shop.example/p/9','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"4b6dcf86156e\"","rules":"a098694c200c92d3"}','2f27b084d485c94f',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p38f1b6b6a380',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(11,'http://shop.example/p/10','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"0fd8f461a8bf\"","rules":"a098694c200c92d3"}','abf9e2773b894685',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p79b3c276adfc',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(12,'http://shop.example/list?page=2','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","seekers":["catalog"],"miners":[]}',NULL,NULL,'{"etag":"\"cf95848fd76f\"","rules":"a098694c200c92d3"}','2b4d6010d6ef81c4',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example',NULL,0,0,NULL,NULL,NULL,NULL,'#03aa74a3560835b3',0);
INSERT INTO "tasks" VALUES(13,'http://shop.example/p/11','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,NULL,'f87ce2ebf15c1fac',NULL,0,1,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p4a25d376f57f',0,0,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "tasks" VALUES(14,'http://shop.example/p/12','','shop.example','pending','{"referer":"http://shop.example/list?page=2","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"b69453ed1c4e\"","rules":"a098694c200c92d3"}','11194623d4a31f28',NULL,0,2,3,2,0,0,0,0,NULL,1.79859226621227383615e+09,0.0,NULL,NULL,'shop.example','p0bf81c4a39ac',0,0,NULL,NULL,NULL,NULL,NULL,0);
CREATE TABLE "trap_signatures" (
   "site" TEXT,
   "digest" TEXT,
   "sketch" TEXT,
   "times" INTEGER,
   PRIMARY KEY ("site", "digest")
);
CREATE TABLE "url_kinds" (
   "site" TEXT,
   "digest" TEXT,
   "kind" TEXT,
   "tried" TEXT,
   "gap" TEXT,
   "finds" INTEGER,
   "has_products" INTEGER,
   "first_pass" INTEGER,
   "latest_pass" INTEGER,
   "found_in" INTEGER,
   "gap_pass" INTEGER,
   "queued" REAL,
   "spent" REAL,
   PRIMARY KEY ("site", "digest")
);
CREATE TABLE "workers" (
   "token" TEXT PRIMARY KEY,
   "name" TEXT,
   "follows" INTEGER,
   "seen_at" REAL,
   "stalled_at" REAL,
   "missed_at" REAL
);
INSERT INTO "workers" VALUES('30330bf32883','vm:24526',1,1.79850586321227383619e+09,0.0,NULL);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE UNIQUE INDEX tasks_identity ON tasks (url, payload);
CREATE INDEX tasks_pending ON tasks (host, priority DESC, hop, id) WHERE state = 'pending';
CREATE INDEX tasks_waiting ON tasks (ready_at) WHERE state = 'waiting';
CREATE INDEX tasks_leased ON tasks (worker, host) WHERE state = 'leased';
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_once ON tasks (id) WHERE once = 1;
CREATE INDEX hosts_in_turn ON hosts (state, head_priority DESC, head_hop, active_at);
CREATE INDEX hosts_snoozed ON hosts (ready_at) WHERE state = 'snoozed';
CREATE INDEX tasks_of_site ON tasks (site, state) WHERE site IS NOT NULL;
CREATE INDEX tasks_watched ON tasks (watched) WHERE watched <> 0;
CREATE INDEX hosts_steered ON hosts (steered_at) WHERE steered_at IS NOT NULL;
CREATE INDEX change_log_of_round ON change_log (last_pass);
CREATE INDEX change_log_of_site ON change_log (site, pass_number);
CREATE INDEX change_log_of_product ON change_log (key);
CREATE INDEX pass_sites_current ON pass_sites (last_pass, site);
CREATE INDEX pass_sites_open ON pass_sites (last_pass) WHERE is_open = 1;
CREATE INDEX tasks_of_kind ON tasks (site, kind) WHERE kind IS NOT NULL;
CREATE INDEX tasks_of_alias ON tasks (alias_of) WHERE alias_of IS NOT NULL;
CREATE INDEX page_links_from ON page_links (source);
CREATE INDEX page_links_of_site ON page_links (site, listing);
CREATE INDEX pages_of_site ON pages (site, pass_number);
CREATE INDEX sightings_on_page ON sightings (page);
CREATE INDEX sightings_of_product ON sightings (key, site);
CREATE INDEX sightings_held ON sightings (unjudged, id) WHERE unjudged IS NOT NULL;
CREATE INDEX sightings_alike ON sightings (content_hash) WHERE content_hash IS NOT NULL;
CREATE VIEW "changes" AS SELECT change_log.id AS id, change, site, key, json_extract(data, '$.url') AS url, json_extract(data, '$.name') AS name, json_extract(data, '$.price') AS price, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS at, fields, data AS product, last_known, rules_changed, pass_number AS pass, first_harvest, variants FROM change_log JOIN snapshots ON snapshots.id = snapshot WHERE change IN ('new', 'changed', 'gone');
CREATE VIEW "versions" AS SELECT change_log.id AS id, site, key, pass_number AS pass, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS at, change, data AS product FROM change_log JOIN snapshots ON snapshots.id = snapshot;
CREATE VIEW "links" AS SELECT url, site, hop, referer, status, error, message, final_url, bytes, strftime('%Y-%m-%dT%H:%M:%SZ', fetched_at, 'unixepoch') AS fetched_at, pass_number AS pass, CASE WHEN failures > 0 THEN COALESCE(message, 'it looks like a block page or an error page') WHEN problems IS NOT NULL THEN 'a seeker or a miner failed on it' END AS failure, (SELECT COUNT(*) FROM sightings WHERE page = request AND state <> 'absent') AS products, CASE WHEN role = 'product' THEN (SELECT MIN(key) FROM sightings WHERE page = request AND state <> 'absent') END AS key FROM pages;
CREATE VIEW "products" AS SELECT site, key, json_extract(data, '$.url') AS url, json_extract(data, '$.name') AS name, json_extract(data, '$.price') AS price, data AS product, strftime('%Y-%m-%dT%H:%M:%SZ', first_seen_at, 'unixepoch') AS first_seen_at, strftime('%Y-%m-%dT%H:%M:%SZ', changed_at, 'unixepoch') AS changed_at, strftime('%Y-%m-%dT%H:%M:%SZ', seen_at, 'unixepoch') AS seen_at, doubt FROM catalogue JOIN snapshots ON snapshots.id = snapshot WHERE state <> 'gone';
CREATE VIEW "site_passes" AS SELECT site, number AS pass, strftime('%Y-%m-%dT%H:%M:%SZ', pass_sites.started_at, 'unixepoch') AS started_at, strftime('%Y-%m-%dT%H:%M:%SZ', judged_at, 'unixepoch') AS at, trusted, complete, first_harvest, products, unchecked, pages, failed, bytes, reasons, pass_sites.notes AS notes FROM pass_sites WHERE judged_at IS NOT NULL;
CREATE VIEW "site_status" AS SELECT name AS site, number AS pass, strftime('%Y-%m-%dT%H:%M:%SZ', pass_sites.started_at, 'unixepoch') AS started_at, strftime('%Y-%m-%dT%H:%M:%SZ', judged_at, 'unixepoch') AS at, trusted, complete, first_harvest, products, unchecked, pages, failed, bytes, reasons, pass_sites.notes AS notes, (SELECT is_open FROM pass_sites WHERE site = name AND visited_at IS NOT NULL ORDER BY number DESC LIMIT 1) AS open, strftime('%Y-%m-%dT%H:%M:%SZ', (SELECT visited_at FROM pass_sites WHERE site = name AND visited_at IS NOT NULL ORDER BY number DESC LIMIT 1), 'unixepoch') AS visited_at FROM sites LEFT JOIN pass_sites ON site = name AND number = (SELECT number FROM pass_sites WHERE site = name AND judged_at IS NOT NULL ORDER BY number DESC LIMIT 1);
COMMIT;
