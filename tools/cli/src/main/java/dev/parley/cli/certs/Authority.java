package dev.parley.cli.certs;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore.PrivateKeyEntry;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** The key that signs the members' certificates. All keys are P-256. */
record Authority(PrivateKeyEntry key) {
    private static final Duration LIFE = Duration.ofDays(20 * 365);

    /** A machine whose clock is behind must accept a certificate that was made just now. */
    private static final Duration BACKDATING = Duration.ofDays(1);

    static Authority create() throws GeneralSecurityException, IOException {
        KeyPair pair = newPair();
        // Two authorities with one name would make an error about the wrong one unreadable.
        X500Name name = named("Parley authority " + HexFormat.of().toHexDigits(new SecureRandom().nextInt()));
        X509v3CertificateBuilder draft = draft(name, name, pair, Instant.now().plus(LIFE))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
        return new Authority(
                new PrivateKeyEntry(pair.getPrivate(), new Certificate[] {sign(draft, pair.getPrivate())}));
    }

    X509Certificate certificate() {
        return (X509Certificate) key.getCertificate();
    }

    /** A new key, for dialing and for listening. It does not outlast the authority. */
    PrivateKeyEntry issue(Member member, Duration life) throws GeneralSecurityException, IOException {
        certificate().checkValidity();
        KeyPair pair = newPair();
        Instant until = Collections.min(
                List.of(Instant.now().plus(life), certificate().getNotAfter().toInstant()));
        X500Name issuer =
                X500Name.getInstance(certificate().getSubjectX500Principal().getEncoded());
        X509v3CertificateBuilder draft = draft(issuer, named(member.name()), pair, until)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                    KeyPurposeId.id_kp_clientAuth, KeyPurposeId.id_kp_serverAuth
                }))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils()
                                .createAuthorityKeyIdentifier(certificate().getPublicKey()));
        if (!member.hosts().isEmpty()) {
            GeneralName[] hosts = member.hosts().stream()
                    .map(host -> new GeneralName(
                            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                    .toArray(GeneralName[]::new);
            draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts));
        }
        return new PrivateKeyEntry(
                pair.getPrivate(), new Certificate[] {sign(draft, key.getPrivateKey()), certificate()});
    }

    private static X509v3CertificateBuilder draft(X500Name issuer, X500Name subject, KeyPair pair, Instant until)
            throws GeneralSecurityException, IOException {
        BigInteger serial = new BigInteger(127, new SecureRandom()).setBit(0);
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        serial,
                        Date.from(Instant.now().minus(BACKDATING)),
                        Date.from(until),
                        subject,
                        pair.getPublic())
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(pair.getPublic()));
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey signer)
            throws GeneralSecurityException {
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException("the authority's key cannot sign: " + e.getMessage(), e);
        }
    }

    private static X500Name named(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    private static KeyPair newPair() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }
}
