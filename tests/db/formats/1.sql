BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'beetools','first_format','2026-12-25 06:22:30.417717+00:00');
CREATE TABLE "catalogue" (
   "site" TEXT,
   "key" TEXT,
   "state" TEXT,
   "data" TEXT,
   "parts" TEXT,
   "emptied" TEXT,
   "miner" TEXT,
   "home" TEXT,
   "first_seen_at" REAL,
   "changed_at" REAL,
   PRIMARY KEY ("site", "key")
);
INSERT INTO "catalogue" VALUES('shop.example','HC-1','listed','{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":9.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/1',1.79800695242030978207e+09,1.79809335442030978203e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-2','gone','{"url":"http://shop.example/p/2","sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3,"_site":"shop.example","_key":"HC-2","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/2',1.79800695242030978207e+09,1.79809335442030978203e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-3','listed','{"url":"http://shop.example/p/3","sku":"HC-3","name":"Stoneware bowl","price":26.9,"stock":4,"_site":"shop.example","_key":"HC-3","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/3',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-4','listed','{"url":"http://shop.example/p/4","sku":"HC-4","name":"Copper jug","price":33.9,"stock":5,"_site":"shop.example","_key":"HC-4","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/4',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-5','listed','{"url":"http://shop.example/p/5","sku":"HC-5","name":"Glass café cup","price":40.9,"stock":6,"_site":"shop.example","_key":"HC-5","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/5',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-6','listed','{"url":"http://shop.example/p/6","sku":"HC-6","name":"Beech honey jar","price":7.9,"stock":7,"_site":"shop.example","_key":"HC-6","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/6',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-7','listed','{"url":"http://shop.example/p/7","sku":"HC-7","name":"Porcelain mug","price":14.9,"stock":8,"_site":"shop.example","_key":"HC-7","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/7',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-8','listed','{"url":"http://shop.example/p/8","sku":"HC-8","name":"Tin teapot","price":21.9,"stock":9,"_site":"shop.example","_key":"HC-8","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/8',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-9','listed','{"url":"http://shop.example/p/9","sku":"HC-9","name":"Enamel bowl","price":28.9,"stock":1,"_site":"shop.example","_key":"HC-9","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/9',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-10','listed','{"url":"http://shop.example/p/10","sku":"HC-10","name":"Stoneware jug","price":35.9,"stock":2,"_site":"shop.example","_key":"HC-10","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/10',1.79800695242030978207e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-11','listed','{"url":"http://shop.example/p/11","sku":"HC-11","name":"Copper café cup","price":42.9,"stock":3,"_site":"shop.example","_key":"HC-11","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/11',1.79800695342030978198e+09,1.79800695342030978198e+09);
INSERT INTO "catalogue" VALUES('shop.example','HC-12','listed','{"url":"http://shop.example/p/12","sku":"HC-12","name":"Glass honey jar","price":9.9,"stock":4,"_site":"shop.example","_key":"HC-12","_miner":"item"}',NULL,NULL,'item','http://shop.example/p/12',1.79800695342030978198e+09,1.79800695342030978198e+09);
CREATE TABLE "change_log" (
   "id" INTEGER PRIMARY KEY,
   "site" TEXT,
   "key" TEXT,
   "change" TEXT,
   "fields" TEXT,
   "product" TEXT,
   "last_known" TEXT,
   "round" INTEGER,
   "rules_changed" INTEGER,
   "at" REAL
);
INSERT INTO "change_log" VALUES(1,'shop.example','HC-1','new','{}','{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":12.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(2,'shop.example','HC-2','new','{}','{"url":"http://shop.example/p/2","sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3,"_site":"shop.example","_key":"HC-2","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(3,'shop.example','HC-3','new','{}','{"url":"http://shop.example/p/3","sku":"HC-3","name":"Stoneware bowl","price":26.9,"stock":4,"_site":"shop.example","_key":"HC-3","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(4,'shop.example','HC-4','new','{}','{"url":"http://shop.example/p/4","sku":"HC-4","name":"Copper jug","price":33.9,"stock":5,"_site":"shop.example","_key":"HC-4","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(5,'shop.example','HC-5','new','{}','{"url":"http://shop.example/p/5","sku":"HC-5","name":"Glass café cup","price":40.9,"stock":6,"_site":"shop.example","_key":"HC-5","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(6,'shop.example','HC-6','new','{}','{"url":"http://shop.example/p/6","sku":"HC-6","name":"Beech honey jar","price":7.9,"stock":7,"_site":"shop.example","_key":"HC-6","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(7,'shop.example','HC-7','new','{}','{"url":"http://shop.example/p/7","sku":"HC-7","name":"Porcelain mug","price":14.9,"stock":8,"_site":"shop.example","_key":"HC-7","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(8,'shop.example','HC-8','new','{}','{"url":"http://shop.example/p/8","sku":"HC-8","name":"Tin teapot","price":21.9,"stock":9,"_site":"shop.example","_key":"HC-8","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(9,'shop.example','HC-9','new','{}','{"url":"http://shop.example/p/9","sku":"HC-9","name":"Enamel bowl","price":28.9,"stock":1,"_site":"shop.example","_key":"HC-9","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(10,'shop.example','HC-10','new','{}','{"url":"http://shop.example/p/10","sku":"HC-10","name":"Stoneware jug","price":35.9,"stock":2,"_site":"shop.example","_key":"HC-10","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(11,'shop.example','HC-11','new','{}','{"url":"http://shop.example/p/11","sku":"HC-11","name":"Copper café cup","price":42.9,"stock":3,"_site":"shop.example","_key":"HC-11","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(12,'shop.example','HC-12','new','{}','{"url":"http://shop.example/p/12","sku":"HC-12","name":"Glass honey jar","price":9.9,"stock":4,"_site":"shop.example","_key":"HC-12","_miner":"item"}','{}',1,0,1.79800695342030978198e+09);
INSERT INTO "change_log" VALUES(13,'shop.example','HC-1','changed','{"price":[12.9,9.9]}','{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":9.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}','{"sku":"HC-1","name":"Tin mug","price":12.9,"stock":2}',2,0,1.79809335442030978203e+09);
INSERT INTO "change_log" VALUES(14,'shop.example','HC-2','gone','{}','{"url":"http://shop.example/p/2","sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3,"_site":"shop.example","_key":"HC-2","_miner":"item"}','{"sku":"HC-2","name":"Enamel teapot","price":19.9,"stock":3}',2,0,1.79809335442030978203e+09);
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
);
INSERT INTO "hosts" VALUES('shop.example','ready','a95b8238c273',699,11,0,0,2,1,1,0,1,8,0.0,0.0,3.0,1.79809695542030978203e+09,0.0);
CREATE TABLE "likenesses" (
   "site" TEXT,
   "digest" TEXT,
   "sketch" TEXT,
   "times" INTEGER,
   PRIMARY KEY ("site", "digest")
);
CREATE TABLE "pages" (
   "request" TEXT PRIMARY KEY,
   "url" TEXT,
   "site" TEXT,
   "final_url" TEXT,
   "referer" TEXT,
   "error" TEXT,
   "message" TEXT,
   "problems" TEXT,
   "miners" TEXT,
   "content" TEXT,
   "validator" TEXT,
   "digest" TEXT,
   "rules" TEXT,
   "mined" TEXT,
   "normal_rules" TEXT,
   "normal" TEXT,
   "hop" INTEGER,
   "status" INTEGER,
   "bytes" INTEGER,
   "links" INTEGER,
   "title" INTEGER,
   "queued" INTEGER,
   "once" INTEGER,
   "round" INTEGER,
   "read_round" INTEGER,
   "setbacks" INTEGER,
   "fetched_at" REAL
);
INSERT INTO "pages" VALUES('http://shop.example/list?page=1','http://shop.example/list?page=1','shop.example',NULL,NULL,NULL,NULL,NULL,'[]','read','7c0e89827b3782e9','348064883361916a','92f0fb1d6122d92e','{}','92f0fb1d6122d92e','{}',0,304,0,12,NULL,1,0,3,3,0,1798096955.0);
INSERT INTO "pages" VALUES('http://shop.example/p/1','http://shop.example/p/1','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','b0f71406e448e2de','9a8ef41ca62025bf','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,3,3,0,1798096955.0);
INSERT INTO "pages" VALUES('http://shop.example/p/2','http://shop.example/p/2','shop.example',NULL,'http://shop.example/list?page=1','http','404',NULL,'["item"]','missing',NULL,NULL,'92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,404,0,NULL,NULL,1,0,3,3,0,1798096955.0);
INSERT INTO "pages" VALUES('http://shop.example/p/3','http://shop.example/p/3','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','e56b1c3ff2cc41fd','42a0fd192a1085b9','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/4','http://shop.example/p/4','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','c93a023a5d047cfe','c1424790d37626cc','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/5','http://shop.example/p/5','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','014a8b6703e0bdb1','be27e8a0421bf456','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/6','http://shop.example/p/6','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','17286a3abc5dca9f','8b5eab0863e2eb42','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/7','http://shop.example/p/7','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','eec826f3d6ddc059','c546414e291cfabb','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/8','http://shop.example/p/8','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','8701d713180d6b1b','aebe1bc0e69be003','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/9','http://shop.example/p/9','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','6176195d8df1b10c','d64d795f8da0a266','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/10','http://shop.example/p/10','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'["item"]','read','4e8fa5f1fe47f8e3','d5a982cbe863d4be','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',1,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/list?page=2','http://shop.example/list?page=2','shop.example',NULL,'http://shop.example/list?page=1',NULL,NULL,NULL,'[]','read','0ec193af99a215ce','228514d369b3fe0e','92f0fb1d6122d92e','{}','92f0fb1d6122d92e','{}',1,200,0,2,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/11','http://shop.example/p/11','shop.example',NULL,'http://shop.example/list?page=2',NULL,NULL,NULL,'["item"]','read','d3a9d8f382d58597','4c404dd9667cb003','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',2,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
INSERT INTO "pages" VALUES('http://shop.example/p/12','http://shop.example/p/12','shop.example',NULL,'http://shop.example/list?page=2',NULL,NULL,NULL,'["item"]','read','b38a21c96202a552','2b802b462e247eca','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}','92f0fb1d6122d92e','{"item":{"rows":1,"filled":{"sku":1,"name":1,"price":1,"stock":1}}}',2,304,0,NULL,NULL,1,0,2,2,0,1798093354.0);
CREATE TABLE "passes" (
   "rules" TEXT,
   "number" INTEGER PRIMARY KEY,
   "edited_pass" INTEGER,
   "opened_at" REAL
);
INSERT INTO "passes" VALUES('92f0fb1d6122d92e',1,1,1.79800695042030978204e+09);
INSERT INTO "passes" VALUES('92f0fb1d6122d92e',2,1,1.798093353420309782e+09);
INSERT INTO "passes" VALUES('92f0fb1d6122d92e',3,1,1.79809695442030978203e+09);
CREATE TABLE "rounds" (
   "stats" TEXT,
   "number" INTEGER PRIMARY KEY,
   "pass_number" INTEGER,
   "opened_at" REAL,
   "judged_at" REAL
);
INSERT INTO "rounds" VALUES('{"pages":14,"bytes":0,"seconds":2,"status_counts":{"200":14},"errors":{}}',1,1,1.79800695142030978208e+09,1.79800695342030978198e+09);
INSERT INTO "rounds" VALUES('{"pages":14,"bytes":0,"seconds":0,"status_counts":{"200":3,"304":10,"404":1},"errors":{"http":1}}',2,2,1.79809335442030978203e+09,1.79809335442030978203e+09);
INSERT INTO "rounds" VALUES(NULL,3,3,1.79809695542030978203e+09,NULL);
CREATE TABLE "sightings" (
   "id" INTEGER PRIMARY KEY,
   "page" TEXT,
   "site" TEXT,
   "key" TEXT,
   "miner" TEXT,
   "state" TEXT,
   "data" TEXT,
   "held_for" TEXT,
   "likeness" TEXT
);
INSERT INTO "sightings" VALUES(1,'http://shop.example/p/1','shop.example','HC-1','item','seen','{"url":"http://shop.example/p/1","sku":"HC-1","name":"Tin mug","price":9.9,"stock":2,"_site":"shop.example","_key":"HC-1","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(3,'http://shop.example/p/3','shop.example','HC-3','item','seen','{"url":"http://shop.example/p/3","sku":"HC-3","name":"Stoneware bowl","price":26.9,"stock":4,"_site":"shop.example","_key":"HC-3","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(4,'http://shop.example/p/4','shop.example','HC-4','item','seen','{"url":"http://shop.example/p/4","sku":"HC-4","name":"Copper jug","price":33.9,"stock":5,"_site":"shop.example","_key":"HC-4","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(5,'http://shop.example/p/5','shop.example','HC-5','item','seen','{"url":"http://shop.example/p/5","sku":"HC-5","name":"Glass café cup","price":40.9,"stock":6,"_site":"shop.example","_key":"HC-5","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(6,'http://shop.example/p/6','shop.example','HC-6','item','seen','{"url":"http://shop.example/p/6","sku":"HC-6","name":"Beech honey jar","price":7.9,"stock":7,"_site":"shop.example","_key":"HC-6","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(7,'http://shop.example/p/7','shop.example','HC-7','item','seen','{"url":"http://shop.example/p/7","sku":"HC-7","name":"Porcelain mug","price":14.9,"stock":8,"_site":"shop.example","_key":"HC-7","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(8,'http://shop.example/p/8','shop.example','HC-8','item','seen','{"url":"http://shop.example/p/8","sku":"HC-8","name":"Tin teapot","price":21.9,"stock":9,"_site":"shop.example","_key":"HC-8","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(9,'http://shop.example/p/9','shop.example','HC-9','item','seen','{"url":"http://shop.example/p/9","sku":"HC-9","name":"Enamel bowl","price":28.9,"stock":1,"_site":"shop.example","_key":"HC-9","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(10,'http://shop.example/p/10','shop.example','HC-10','item','seen','{"url":"http://shop.example/p/10","sku":"HC-10","name":"Stoneware jug","price":35.9,"stock":2,"_site":"shop.example","_key":"HC-10","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(11,'http://shop.example/p/11','shop.example','HC-11','item','seen','{"url":"http://shop.example/p/11","sku":"HC-11","name":"Copper café cup","price":42.9,"stock":3,"_site":"shop.example","_key":"HC-11","_miner":"item"}',NULL,NULL);
INSERT INTO "sightings" VALUES(12,'http://shop.example/p/12','shop.example','HC-12','item','seen','{"url":"http://shop.example/p/12","sku":"HC-12","name":"Glass honey jar","price":9.9,"stock":4,"_site":"shop.example","_key":"HC-12","_miner":"item"}',NULL,NULL);
CREATE TABLE "sites" (
   "name" TEXT PRIMARY KEY,
   "alarms" TEXT,
   "notes" TEXT,
   "round" INTEGER,
   "accepted_round" INTEGER,
   "distrusted_round" INTEGER
);
INSERT INTO "sites" VALUES('shop.example',NULL,NULL,3,2,0);
CREATE TABLE "tasks" (
   "id" INTEGER PRIMARY KEY,
   "url" TEXT,
   "variant" TEXT,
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
   "deaths" INTEGER,
   "ready_at" REAL,
   "visited_at" REAL,
   "revisit_after" REAL,
   "due_at" REAL,
   "lastmod" REAL
);
INSERT INTO "tasks" VALUES(1,'http://shop.example/list?page=1','','shop.example','done','{"seekers":["catalog"]}',NULL,NULL,'{"etag":"\"8a976a4e977f\"","rules":"92f0fb1d6122d92e"}','4e70a92107ebeb62',NULL,0,0,3,3,0,0,0,0,NULL,1.79809695542030978203e+09,0.0,1.79809695542030978203e+09,NULL);
INSERT INTO "tasks" VALUES(2,'http://shop.example/p/1','','shop.example','done','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"6155d2b6cccb\"","rules":"92f0fb1d6122d92e"}','9be873dbd48f5d75',NULL,0,1,3,2,0,0,0,0,NULL,1.79809695542030978203e+09,0.0,1.79809695542030978203e+09,NULL);
INSERT INTO "tasks" VALUES(3,'http://shop.example/p/2','','shop.example','failed','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,NULL,'1971d09684907318','http: 404',0,1,3,1,0,0,0,2,NULL,1.79809695542030978203e+09,0.0,1.79809695542030978203e+09,NULL);
INSERT INTO "tasks" VALUES(4,'http://shop.example/p/3','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"1693c9bb0633\"","rules":"92f0fb1d6122d92e"}','463ebd39300b5f5d',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(5,'http://shop.example/p/4','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"85009698e556\"","rules":"92f0fb1d6122d92e"}','b3a5be73ab128d77',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(6,'http://shop.example/p/5','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"57854a8e38f6\"","rules":"92f0fb1d6122d92e"}','428c176b9810bc3a',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(7,'http://shop.example/p/6','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"a76b5bfcabda\"","rules":"92f0fb1d6122d92e"}','1b4680bb7913163c',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(8,'http://shop.example/p/7','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"3986851e8440\"","rules":"92f0fb1d6122d92e"}','3487e05521ef8fee',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(9,'http://shop.example/p/8','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"da40f9fd4b8a\"","rules":"92f0fb1d6122d92e"}','04faea24bcddc83f',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(10,'http://shop.example/p/9','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"4b6dcf86156e\"","rules":"92f0fb1d6122d92e"}','2f27b084d485c94f',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(11,'http://shop.example/p/10','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"0fd8f461a8bf\"","rules":"92f0fb1d6122d92e"}','abf9e2773b894685',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(12,'http://shop.example/list?page=2','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","seekers":["catalog"],"miners":[]}',NULL,NULL,'{"etag":"\"cf95848fd76f\"","rules":"92f0fb1d6122d92e"}','d2f71065a2597ddc',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(13,'http://shop.example/p/11','','shop.example','pending','{"referer":"http://shop.example/list?page=1","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,NULL,'f87ce2ebf15c1fac',NULL,0,1,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES(14,'http://shop.example/p/12','','shop.example','pending','{"referer":"http://shop.example/list?page=2","seed_site":"shop.example","miners":["item"],"seekers":[]}',NULL,NULL,'{"etag":"\"b69453ed1c4e\"","rules":"92f0fb1d6122d92e"}','11194623d4a31f28',NULL,0,2,3,2,0,0,0,0,NULL,1.79809335442030978203e+09,0.0,NULL,NULL);
CREATE TABLE "workers" (
   "token" TEXT PRIMARY KEY,
   "name" TEXT,
   "follows" INTEGER,
   "seen_at" REAL,
   "stalled_at" REAL,
   "missed_at" REAL
);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE UNIQUE INDEX tasks_identity ON tasks (url, variant);
CREATE INDEX tasks_pending ON tasks (host, priority DESC, hop, id) WHERE state = 'pending';
CREATE INDEX tasks_waiting ON tasks (ready_at) WHERE state = 'waiting';
CREATE INDEX tasks_leased ON tasks (worker, host) WHERE state = 'leased';
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_once ON tasks (id) WHERE once = 1;
CREATE INDEX hosts_in_turn ON hosts (state, head_priority DESC, head_hop, active_at);
CREATE INDEX hosts_snoozed ON hosts (ready_at) WHERE state = 'snoozed';
CREATE INDEX pages_of_site ON pages (site, round);
CREATE INDEX sightings_on_page ON sightings (page);
CREATE INDEX sightings_of_product ON sightings (key, site);
CREATE INDEX sightings_held ON sightings (held_for, id) WHERE held_for IS NOT NULL;
CREATE INDEX sightings_alike ON sightings (likeness) WHERE likeness IS NOT NULL;
CREATE INDEX change_log_of_round ON change_log (round, id);
CREATE INDEX change_log_of_product ON change_log (key, id);
CREATE VIEW "products" AS SELECT site, key, json_extract(data, '$.url') AS url, json_extract(data, '$.name') AS name, json_extract(data, '$.price') AS price, data AS product, strftime('%Y-%m-%dT%H:%M:%SZ', first_seen_at, 'unixepoch') AS first_seen_at, strftime('%Y-%m-%dT%H:%M:%SZ', changed_at, 'unixepoch') AS changed_at FROM catalogue WHERE state <> 'gone';
CREATE VIEW "changes" AS SELECT id, change, site, key, json_extract(product, '$.url') AS url, json_extract(product, '$.name') AS name, json_extract(product, '$.price') AS price, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS at, fields, product, last_known, rules_changed FROM change_log;
CREATE VIEW "links" AS SELECT url, site, hop, referer, status, error, message, final_url, bytes, strftime('%Y-%m-%dT%H:%M:%SZ', fetched_at, 'unixepoch') AS fetched_at FROM pages;
COMMIT;
