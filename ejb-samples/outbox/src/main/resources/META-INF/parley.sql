CREATE MESSAGE TYPE [//prices/Changed];
CREATE CONTRACT [//prices/Changes] ([//prices/Changed] SENT BY INITIATOR);
CREATE QUEUE PriceListQueue;
CREATE QUEUE PriceHistoryQueue;
CREATE SERVICE [//prices/List] ON QUEUE PriceListQueue;
CREATE SERVICE [//prices/History] ON QUEUE PriceHistoryQueue ([//prices/Changes]);
