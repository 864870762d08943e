CREATE MESSAGE TYPE [//supply/Order];
CREATE MESSAGE TYPE [//supply/Shipped] VALIDATION = EMPTY;
CREATE CONTRACT [//supply/Ordering] ([//supply/Order] SENT BY INITIATOR, [//supply/Shipped] SENT BY TARGET);

CREATE QUEUE ShopQueue;
CREATE SERVICE [//supply/Shop] ON QUEUE ShopQueue;

-- The warehouse only answers, so it needs no SEND.
GRANT CONNECT SQL TO warehouse;
