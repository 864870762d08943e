-- Replies need a route too.
CREATE ROUTE Shop WITH SERVICE_NAME = '//supply/Shop', ADDRESS = 'TCP://127.0.0.1:4022';
