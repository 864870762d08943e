package dev.parley.impl;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compiler checks what comments say. Its own check for missing ones also demands a tag for every parameter. */
class JavadocTest {
    private final List<String> bare = new ArrayList<>();
    private int examined;

    @ParameterizedTest
    @ValueSource(strings = {"../api/src/main/java", "src/main/java/dev/parley/embedded"})
    void everyPublicTypeAndMemberHasAComment(Path folder) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> paths = Files.walk(folder);
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<Path> sources = paths.filter(Files::isRegularFile).toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                for (Tree type : unit.getTypeDecls()) {
                    examine(Trees.instance(task), new TreePath(new TreePath(unit), type), "", false);
                }
            }
        }
        assertThat(examined).isGreaterThan(20);
        assertThat(bare).isEmpty();
    }

    private void examine(Trees trees, TreePath path, String owner, boolean inInterface) {
        Tree tree = path.getLeaf();
        if (tree instanceof ClassTree type && isPublic(type.getModifiers(), inInterface)) {
            require(trees, path, owner + type.getSimpleName());
            for (Tree member : type.getMembers()) {
                examine(
                        trees,
                        new TreePath(path, member),
                        type.getSimpleName() + ".",
                        type.getKind() == Tree.Kind.INTERFACE);
            }
        } else if (tree instanceof MethodTree method && isPublic(method.getModifiers(), inInterface)) {
            if (!method.getModifiers().toString().contains("@Override")) {
                require(trees, path, owner + method.getName());
            }
        } else if (tree instanceof VariableTree field && isPublic(field.getModifiers(), inInterface)) {
            require(trees, path, owner + field.getName());
        }
    }

    private void require(Trees trees, TreePath path, String name) {
        examined++;
        if (trees.getDocComment(path) == null) {
            bare.add(name);
        }
    }

    private static boolean isPublic(ModifiersTree modifiers, boolean inInterface) {
        return modifiers.getFlags().contains(Modifier.PUBLIC)
                || modifiers.getFlags().contains(Modifier.PROTECTED)
                || (inInterface && !modifiers.getFlags().contains(Modifier.PRIVATE));
    }
}
