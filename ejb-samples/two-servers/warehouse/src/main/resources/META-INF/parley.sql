CREATE MESSAGE TYPE [//supply/Order];
CREATE MESSAGE TYPE [//supply/Shipped] VALIDATION = EMPTY;
CREATE CONTRACT [//supply/Ordering] ([//supply/Order] SENT BY INITIATOR, [//supply/Shipped] SENT BY TARGET);

CREATE QUEUE WarehouseQueue;
CREATE SERVICE [//supply/Warehouse] ON QUEUE WarehouseQueue ([//supply/Ordering]);

-- 'shop' is the common name of the shop's certificate.
GRANT CONNECT SQL TO shop;
GRANT SEND ON SERVICE::[//supply/Warehouse] TO shop;
