package dev.parley.benchmarks.contender;

import dev.parley.benchmarks.workload.Client;
import dev.parley.benchmarks.workload.Subject.Role;
import dev.parley.benchmarks.workload.SyncMarks;
import dev.parley.benchmarks.workload.Traffic;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XASession;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** A peer's connection, with persistent messages. A message group stands in for each lasting dialog. */
final class JmsClient implements Client {
    private final Connection connection;
    private final Session session;
    private final @Nullable TwoPhase twoPhase;
    private final @Nullable MessageConsumer consumer;
    private final MessageProducer requests;
    private final MessageProducer replies;
    private final List<String> groups;

    JmsClient(ConnectionFactory local, XAConnectionFactory xa, Role role, Traffic traffic) throws JMSException {
        if (role == Role.XA_RECEIVER) {
            XAConnection xaConnection = xa.createXAConnection();
            XASession xaSession = xaConnection.createXASession();
            connection = xaConnection;
            session = xaSession;
            twoPhase = new TwoPhase(xaSession.getXAResource());
        } else {
            connection = local.createConnection();
            session = connection.createSession(true, Session.SESSION_TRANSACTED);
            twoPhase = null;
        }
        requests = session.createProducer(session.createQueue(traffic.queue()));
        replies = session.createProducer(session.createQueue(Traffic.REPLIES));
        consumer = role == Role.SENDER
                ? null
                : session.createConsumer(session.createQueue(role.takesReplies() ? Traffic.REPLIES : traffic.queue()));
        groups = IntStream.range(0, traffic.shape().lasting() ? traffic.dialogs() : 0)
                .mapToObj(Integer::toString)
                .toList();
        connection.start();
    }

    @Override
    public void begin() throws XAException {
        if (twoPhase != null) {
            twoPhase.begin();
        }
    }

    @Override
    public void send(int stream, byte[] body) throws JMSException {
        requests.send(message(stream, body));
    }

    @Override
    public byte @Nullable [] receive(Duration wait) throws JMSException {
        BytesMessage message = (BytesMessage) Objects.requireNonNull(consumer).receive(wait.toMillis());
        if (message == null) {
            return null;
        }
        byte[] body = new byte[(int) message.getBodyLength()];
        message.readBytes(body);
        return body;
    }

    @Override
    public void reply(int stream, byte[] body) throws JMSException {
        replies.send(message(stream, body));
    }

    @Override
    public void commit() throws JMSException, XAException {
        if (twoPhase == null) {
            SyncMarks.asked();
            session.commit();
            SyncMarks.answered();
        } else {
            twoPhase.commit();
        }
    }

    @Override
    public void abandon() throws XAException {
        if (twoPhase != null) {
            twoPhase.rollback();
        }
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }

    private BytesMessage message(int stream, byte[] body) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        if (!groups.isEmpty()) {
            message.setStringProperty("JMSXGroupID", groups.get(stream % groups.size()));
        }
        return message;
    }
}
