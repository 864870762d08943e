-- What the benchmarks' broker holds. The reader cap is the default one.
CREATE XML SCHEMA COLLECTION Orders AS N'
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="order">
    <xs:complexType>
      <xs:sequence>
        <xs:element name="line" minOccurs="0" maxOccurs="unbounded">
          <xs:complexType>
            <xs:sequence>
              <xs:element name="quantity" type="xs:positiveInteger"/>
              <xs:element name="price" type="xs:decimal"/>
            </xs:sequence>
            <xs:attribute name="sku" type="xs:string" use="required"/>
          </xs:complexType>
        </xs:element>
      </xs:sequence>
      <xs:attribute name="id" type="xs:string" use="required"/>
    </xs:complexType>
  </xs:element>
</xs:schema>';

CREATE MESSAGE TYPE Bytes VALIDATION = NONE;
CREATE MESSAGE TYPE WellFormedOrder VALIDATION = WELL_FORMED_XML;
CREATE MESSAGE TYPE ValidOrder VALIDATION = VALID_XML WITH SCHEMA COLLECTION Orders;

CREATE CONTRACT Work (Bytes SENT BY ANY, WellFormedOrder SENT BY ANY, ValidOrder SENT BY ANY);
CREATE CONTRACT Level1 (Bytes SENT BY ANY);
CREATE CONTRACT Level2 (Bytes SENT BY ANY);
CREATE CONTRACT Level3 (Bytes SENT BY ANY);
CREATE CONTRACT Level4 (Bytes SENT BY ANY);
CREATE CONTRACT Level5 (Bytes SENT BY ANY);
CREATE CONTRACT Level6 (Bytes SENT BY ANY);
CREATE CONTRACT Level7 (Bytes SENT BY ANY);
CREATE CONTRACT Level8 (Bytes SENT BY ANY);
CREATE CONTRACT Level9 (Bytes SENT BY ANY);
CREATE CONTRACT Level10 (Bytes SENT BY ANY);

CREATE QUEUE Requests;
CREATE QUEUE Replies;
CREATE SERVICE Requester ON QUEUE Replies;
CREATE SERVICE Requests ON QUEUE Requests
    (Work, Level1, Level2, Level3, Level4, Level5, Level6, Level7, Level8, Level9, Level10);

CREATE BROKER PRIORITY Priority1 FOR CONVERSATION SET (CONTRACT_NAME = Level1, PRIORITY_LEVEL = 1);
CREATE BROKER PRIORITY Priority2 FOR CONVERSATION SET (CONTRACT_NAME = Level2, PRIORITY_LEVEL = 2);
CREATE BROKER PRIORITY Priority3 FOR CONVERSATION SET (CONTRACT_NAME = Level3, PRIORITY_LEVEL = 3);
CREATE BROKER PRIORITY Priority4 FOR CONVERSATION SET (CONTRACT_NAME = Level4, PRIORITY_LEVEL = 4);
CREATE BROKER PRIORITY Priority5 FOR CONVERSATION SET (CONTRACT_NAME = Level5, PRIORITY_LEVEL = 5);
CREATE BROKER PRIORITY Priority6 FOR CONVERSATION SET (CONTRACT_NAME = Level6, PRIORITY_LEVEL = 6);
CREATE BROKER PRIORITY Priority7 FOR CONVERSATION SET (CONTRACT_NAME = Level7, PRIORITY_LEVEL = 7);
CREATE BROKER PRIORITY Priority8 FOR CONVERSATION SET (CONTRACT_NAME = Level8, PRIORITY_LEVEL = 8);
CREATE BROKER PRIORITY Priority9 FOR CONVERSATION SET (CONTRACT_NAME = Level9, PRIORITY_LEVEL = 9);
CREATE BROKER PRIORITY Priority10 FOR CONVERSATION SET (CONTRACT_NAME = Level10, PRIORITY_LEVEL = 10);

-- Shows when a cluster delivers again, without touching its backlog.
CREATE QUEUE Probes;
CREATE SERVICE Probes ON QUEUE Probes (Work);
