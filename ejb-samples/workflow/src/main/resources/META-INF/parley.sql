CREATE MESSAGE TYPE [//workflow/Place] VALIDATION = WELL_FORMED_JSON;
CREATE MESSAGE TYPE [//workflow/Forget] VALIDATION = EMPTY;
CREATE CONTRACT [//workflow/Ordering] ([//workflow/Place] SENT BY INITIATOR, [//workflow/Forget] SENT BY INITIATOR);

-- A partner answers Do with Done, or refuses by ending with an error. It ends the dialog after an Undo.
CREATE MESSAGE TYPE [//workflow/Do] VALIDATION = WELL_FORMED_JSON;
CREATE MESSAGE TYPE [//workflow/Undo] VALIDATION = EMPTY;
CREATE MESSAGE TYPE [//workflow/Done] VALIDATION = EMPTY;
CREATE CONTRACT [//workflow/Step] (
    [//workflow/Do] SENT BY INITIATOR, [//workflow/Undo] SENT BY INITIATOR, [//workflow/Done] SENT BY TARGET);

CREATE QUEUE WorkflowQueue;
CREATE SERVICE [//workflow/Orders] ON QUEUE WorkflowQueue ([//workflow/Ordering]);

CREATE QUEUE PartnerQueue;
CREATE SERVICE [//workflow/Payment] ON QUEUE PartnerQueue ([//workflow/Step]);
CREATE SERVICE [//workflow/Shipping] ON QUEUE PartnerQueue ([//workflow/Step]);
