package resources

import (
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
)

const (
	sharedFolder = "/opt/ansible-mcp"
	homeFolder   = "/home/ansible-mcp"
)

// addControlNode moves the server into the execution environment. Our own image only hands over the binary.
func (s Server) addControlNode(pod *podBuilder) {
	node := s.Spec.ControlNode
	binary := path.Join(sharedFolder, "ansible-mcp")
	shared := corev1.VolumeMount{Name: "shared", MountPath: sharedFolder}

	copyBinary := s.container("copy-binary", s.Image())
	copyBinary.Args = []string{"prepare-pod", "binary", binary}
	copyBinary.VolumeMounts = []corev1.VolumeMount{shared}

	// ssh refuses to run for a user who is not in /etc/passwd, and the root file system is read-only.
	addUser := s.container("add-user", node.Image)
	addUser.Command = []string{binary, "prepare-pod", "passwd", path.Join(sharedFolder, "passwd")}
	addUser.Env = []corev1.EnvVar{{Name: "HOME", Value: homeFolder}}
	addUser.VolumeMounts = []corev1.VolumeMount{shared}

	pod.spec.InitContainers = []corev1.Container{copyBinary, addUser}
	pod.spec.SecurityContext.RunAsUser = node.RunAsUser
	// The pod's pause process then reaps the ssh masters that outlive a run.
	pod.spec.ShareProcessNamespace = new(true)

	pod.server.Image = node.Image
	pod.server.Command = []string{binary}
	pod.server.WorkingDir = homeFolder
	pod.setEnv(addUser.Env...)

	scratch := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	shared.ReadOnly = true
	pod.attach(shared, scratch)
	pod.attach(corev1.VolumeMount{Name: "home", MountPath: homeFolder}, scratch)
	pod.attach(corev1.VolumeMount{Name: "tmp", MountPath: "/tmp"}, scratch)
	pod.server.VolumeMounts = append(pod.server.VolumeMounts,
		corev1.VolumeMount{Name: shared.Name, SubPath: "passwd", MountPath: "/etc/passwd", ReadOnly: true})

	pod.flag("profile", path.Join(pod.mount("profile", configMapVolume(string(node.ProfileConfigMapName))), node.ProfileKeyOrDefault()))
	pod.flag("local-tokens", pod.mount("tokens", secretVolume(string(node.TokensSecretName))))
	for i, name := range node.SecretNames {
		mount := corev1.VolumeMount{Name: fmt.Sprint("secret-", i), MountPath: path.Join(mountRoot, "secrets", string(name)), ReadOnly: true}
		pod.attach(mount, secretVolume(string(name)))
	}
}
