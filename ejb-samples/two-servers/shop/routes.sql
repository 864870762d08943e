-- Addresses belong to an installation, so they are not in the WAR.
CREATE ROUTE Warehouse WITH SERVICE_NAME = '//supply/Warehouse', ADDRESS = 'TCP://127.0.0.1:4023';

-- No other holder of a certificate may answer for the warehouse.
CREATE REMOTE SERVICE BINDING Warehouse TO SERVICE '//supply/Warehouse' WITH USER = warehouse;
